#include "ui/panels/panels.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float widest_cell = 46;

i64 columns_of(const Shape& shape) {
    if (shape.columns > 0) return static_cast<i64>(shape.columns);
    return static_cast<i64>(std::clamp<u64>(shape.count, 1, shape.count > 256 ? 64 : 32));
}

void draw_element(Frame& frame, const Grid& grid, u32 index_of_region, i64 index) {
    const Region& region = frame.bound().regions[index_of_region];
    const Rect cell = grid.cell(index);
    const BlockState::Element* element = frame.detail->block.find(index_of_region, index);
    const bool loaded = element != nullptr && element->writer;
    Look look = loaded ? Look::solid : Look::empty;
    if (element != nullptr && element->read_too_soon) look = Look::missed;
    draw_cell(cell, look, frame.thread_colour(loaded ? *element->writer : 0));
    cell_text(cell, loaded ? format_element(region.shape, element->data.data()) : "?",
              loaded ? ink_on(look) : colour::muted, 3);
    if (transcript::is_on()) transcript::add_control("shared " + element_name(region, index).str(), cell);
    frame.offer({region.name, index, loaded ? element->writer : frame.focus.thread},
                ImGui::IsWindowHovered() && cell.has_pointer());
}

void draw_array(Frame& frame, Panel& panel, u32 index) {
    const Region& region = frame.bound().regions[index];
    const Shape& shape = region.shape;
    const auto count = static_cast<i64>(shape.count);
    const auto& elements = frame.detail->block.elements;
    const auto loaded = std::count_if(elements.lower_bound({index, 0}), elements.lower_bound({index, count}),
                                      [](const auto& entry) { return entry.second.writer.has_value(); });
    const std::string size =
        shape.columns > 0 ? fmt::format("[{}][{}]", shape.rows(), shape.columns) : fmt::format("[{}]", count);
    const Rect name = text(panel.row(name_row).left(), region.name + (region.is_array ? size : ""), mono(16));
    text(name.right() + px(14, 0),
         tr("{} of {} loaded in {}; ? marks the rest", grouped(loaded), grouped(count),
            block_name(frame.launch(), frame.trace().block)),
         caption);
    if (count == 0) return;

    panel.gap(4);
    const i64 columns = columns_of(shape);
    const i64 rows = (count + columns - 1) / columns;
    const float width = std::min(px(widest_cell), panel.rest().width_of_each(columns));
    const float height = std::min(width, px(rows > 4 ? 22 : 34));
    const Grid grid{panel.row(static_cast<float>(rows) * height / px(1) + 10).min, {width, height}, columns, rows};
    for (i64 element = 0; element < count; ++element) {
        if (grid.cell(element).is_visible()) draw_element(frame, grid, index, element);
    }
    mark_accesses(frame, grid, index);
}

}  // namespace

float shared_height(const Frame& frame) {
    float height = 20;
    for (const Region& region : frame.bound().regions) {
        if (region.space == Space::shared)
            height += 44 + 32 * static_cast<float>(divide_up(region.shape.count, columns_of(region.shape)));
    }
    return px(height);
}

void shared_tab(Frame& frame, const Rect& rect) {
    Panel panel("shared", rect, px(side_padding, 8));
    const std::vector<Region>& regions = frame.bound().regions;
    if (std::ranges::count(regions, Space::shared, &Region::space) == 0) {
        panel.paragraph(tr("This kernel uses no shared memory."), note);
    } else if (frame.detail == nullptr) {
        panel.paragraph(tr("Select a thread to see its block's shared memory."), note);
    } else {
        for (u32 index = 0; index < regions.size(); ++index) {
            if (regions[index].space == Space::shared) draw_array(frame, panel, index);
        }
    }
}

}  // namespace warplens::ui
