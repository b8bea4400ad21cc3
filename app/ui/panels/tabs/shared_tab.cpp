#include "ui/panels/panels.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float widest_cell = 46;

constexpr float tallest_cell = 34;

std::vector<u32> shared_regions(const BoundLaunch& bound) {
    std::vector<u32> regions;
    for (u32 index = 0; index < bound.regions.size(); ++index) {
        if (bound.regions[index].space == Space::shared) regions.push_back(index);
    }
    return regions;
}

/// An array's cells, as large as fit under its title in `pane`. A flat one wraps at the best power of two.
Grid grid_in(Rect pane, const Shape& shape) {
    pane.cut_top(px(name_row));
    const u64 count = std::max<u64>(shape.count, 1);
    const auto with_columns = [&](u64 columns) {
        const u64 rows = divide_up(count, columns);
        const float height = std::clamp(pane.height_of_each(rows), 0.01F, px(tallest_cell));
        const float width = std::clamp(pane.width_of_each(columns), 0.01F, std::min(px(widest_cell), 2 * height));
        return Grid{pane.min, {width, std::min(width, height)}, static_cast<i64>(columns), static_cast<i64>(rows)};
    };
    Grid best = with_columns(shape.columns > 0 ? shape.columns : count);
    for (u64 columns = std::bit_floor(count); shape.columns == 0 && columns >= 8; columns /= 2) {
        if (with_columns(columns).pitch.x > best.pitch.x) best = with_columns(columns);
    }
    return best;
}

/// A pane for each array, so many across as leaves the smallest cells largest.
std::vector<Rect> panes_for(const BoundLaunch& bound, const std::vector<u32>& regions, const Rect& area) {
    std::vector<Rect> best;
    float best_cell = -1;
    for (size_t across = 1; across <= regions.size(); ++across) {
        const ImVec2 size = area.size() / to_vec(across, divide_up(regions.size(), across));
        std::vector<Rect> panes;
        float smallest = FLT_MAX;
        for (size_t index = 0; index < regions.size(); ++index) {
            panes.push_back(Rect::at(area.min + size * to_vec(index % across, index / across), size - px(12, 2)));
            smallest = std::min(smallest, grid_in(panes.back(), bound.regions[regions[index]].shape).pitch.y);
        }
        if (smallest <= best_cell) continue;
        best = panes;
        best_cell = smallest;
    }
    return best;
}

const BlockState& shown_state(const Frame& frame) {
    return frame.stop() != nullptr ? frame.stop()->shared_memory : frame.detail->block;
}

void draw_element(const Frame& frame, const Grid& grid, u32 index_of_region, i64 index) {
    const Region& region = frame.bound().regions[index_of_region];
    const Rect cell = grid.cell(index);
    const BlockState::Element* element = shown_state(frame).find(index_of_region, index);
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

void draw_array(const Frame& frame, const Rect& pane, u32 index) {
    const Region& region = frame.bound().regions[index];
    const Shape& shape = region.shape;
    const auto count = static_cast<i64>(shape.count);
    const auto& elements = shown_state(frame).elements;
    const auto loaded = std::count_if(elements.lower_bound({index, 0}), elements.lower_bound({index, count}),
                                      [](const auto& entry) { return entry.second.writer.has_value(); });
    const std::string size =
        shape.columns > 0 ? fmt::format("[{}][{}]", shape.rows(), shape.columns) : fmt::format("[{}]", count);
    Rect title = Rect(pane).cut_top(px(name_row));
    title.cut_left(
        fitted_text(title.left(), region.name + (region.is_array ? size : ""), mono(16), title.width()).width() +
        px(14));
    const Message news = tr("{} of {} loaded in {}; ? marks the rest", grouped(loaded), grouped(count),
                            block_name(frame.launch(), frame.trace().block));
    for (const Message& words : {news, tr("{} of {} loaded", grouped(loaded), grouped(count))}) {
        if (text_size(words, caption).x > title.width() || (loaded == count && words == news)) continue;
        text(title.left(), words, caption);
        break;
    }

    const Grid grid = grid_in(pane, shape);
    for (i64 element = 0; element < count; ++element) draw_element(frame, grid, index, element);
    mark_accesses(frame, grid, index);
}

}  // namespace

float shared_height(const Frame& frame) {
    constexpr u64 flat_columns = 32;
    float height = 0;
    for (const u32 index : shared_regions(frame.bound())) {
        const Shape& shape = frame.bound().regions[index].shape;
        const u64 rows = divide_up(shape.count, shape.columns > 0 ? shape.columns : flat_columns);
        height += name_row + 12 + 30 * static_cast<float>(rows);
    }
    return px(height);
}

bool has_early_reads(const Frame& frame) {
    return frame.detail != nullptr &&
           std::ranges::any_of(shown_state(frame).elements, [](const auto& it) { return it.second.read_too_soon; });
}

void shared_tab(const Frame& frame, const Rect& rect) {
    Panel panel("shared", rect, px(side_padding, 4));
    const std::vector<u32> regions = shared_regions(frame.bound());
    if (regions.empty()) {
        panel.paragraph(tr("This kernel uses no shared memory."), note);
    } else if (frame.detail == nullptr) {
        panel.paragraph(tr("Select a thread to see its block's shared memory."), note);
    } else {
        const std::vector<Rect> panes = panes_for(frame.bound(), regions, panel.rest());
        for (size_t index = 0; index < regions.size(); ++index) draw_array(frame, panes[index], regions[index]);
    }
}

}  // namespace warplens::ui
