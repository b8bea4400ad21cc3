// An image, and close up the pixels that one block reads and writes.

#include "analysis/trace/block_footprint.h"
#include "ui/views/plane/plane.h"

namespace warplens::ui {
namespace {

constexpr float most_cells = 20'000;
constexpr float overview_margins = 36;  ///< For its name, and the gap under it.
constexpr float largest_tile_cell = 60;

void draw_tile_place(const Frame& frame, Rect rect, size_t output, bool hovered) {
    const Shape& shape = frame.buffer(output).shape;
    const ImVec2 size = to_vec(shape.columns, shape.rows());
    const float scale =
        std::max(1e-3F, std::min(rect.width() / size.x, (rect.height() / 2 - px(overview_margins)) / size.y));
    rect.cut_top((rect.height() - 2 * (size.y * scale + px(overview_margins))) / 2);
    for (const size_t buffer : {output == 0 ? size_t{1} : 0, output}) {
        text(rect.cut_top(px(name_row)).left(), frame.buffer(buffer).name, mono(17));
        const Grid grid = Grid::of(shape, rect.cut_top(size.y * scale + px(8)).min, scale);
        paint(frame, grid.bounds(), grid.origin,
              render::ImagePaint{.common = {.buffer = buffer},
                                 .scale = scale,
                                 .plain = buffer != output,
                                 .before = buffer != output,
                                 .outline_strength = scale > 1 ? 0.2F : 0});
        if (const auto index = grid.index_at_pointer()) frame.offer({frame.buffer(output).name, index}, hovered);
    }
}

Footer draw_halo(const Frame& frame, Rect rect, const Gesture& gesture) {
    const size_t output = frame.output();
    const Shape& shape = frame.buffer(output).shape;
    if (!frame.is_terse) draw_tile_place(frame, rect.cut_left(rect.width() * 0.2F, px(8)), output, gesture.hovered);
    rect = Rect{rect.min + ruler_margins(frame, shape), rect.max - px(4, 6)};
    if (frame.detail == nullptr) return {};
    const auto after = [&](size_t steps) {
        return footprint_of(frame.bound(), frame.trace(), steps, frame.focus.thread);
    };
    const BlockFootprint whole = after(frame.trace().steps.size());
    const BlockFootprint now = frame.is_stepping() ? after(frame.detail->steps) : whole;
    const auto columns = static_cast<i64>(shape.columns);
    std::set<i64> all = whole.read;
    for (const auto& [index, thread] : whole.written) all.insert(index);
    if (all.empty()) return {};
    // The grid covers the smallest rectangle around all that the block touches.
    const auto [left, right] = std::ranges::minmax(all, {}, [&](i64 index) { return index % columns; });
    const i64 first = *all.begin() / columns * columns + left % columns;
    const i64 rows = *all.rbegin() / columns - *all.begin() / columns + 1;
    const ImVec2 cells = to_vec(right % columns - left % columns + 1, rows);
    const float pitch = std::min({rect.width() / cells.x, rect.height() / cells.y, px(largest_tile_cell)});
    const Grid grid{rect.centre() - cells * pitch / 2, {pitch, pitch}, columns, static_cast<i64>(cells.y), first};
    const ImU32 own = frame.block_colour(frame.trace().block);
    const ImU32 halo = contrast_to(own);
    const Grid image = Grid::of(shape, grid.origin - to_vec(first % columns, first / columns) * pitch, pitch);
    draw_rulers(frame, {Rect::at(grid.origin, cells * pitch), image, output}, {image.columns, image.rows});
    const Region& input = frame.bound().regions[whole.input];
    const i64 rows_drawn = cells.x * cells.y < most_cells ? grid.rows : 0;
    for (i64 row = 0; row < rows_drawn; ++row) {
        for (i64 index = first + row * columns; index < first + row * columns + static_cast<i64>(cells.x); ++index) {
            const Rect cell = grid.cell(index);
            const auto writer = whole.written.find(index);
            const bool is_own = writer != whole.written.end();
            Look look = Look::empty;
            if (now.read.contains(index)) look = now.window.contains(index) ? Look::solid : Look::dim;
            if (is_own && now.misled.contains(writer->second)) look = Look::missed;
            if (look == Look::empty) {
                dashed_outline(cell, colour::faint);
            } else {
                draw_cell(cell, look, is_own ? own : halo);
                if (look == Look::dim) fill(cell, dimmed(is_own ? own : halo, 0.45F), 4);
            }
            const bool has_value =
                now.read.contains(index) && input.contents && std::cmp_less(index, input.contents->size());
            std::string label = has_value ? std::to_string(input.contents->data()[index]) : "?";
            if (frame.options.cells != CellLabel::value)
                label = cell_label(frame, frame.options.cells, index % columns, index / columns, columns,
                                   is_own ? std::optional(writer->second) : std::nullopt);
            if (look != Look::missed) cell_text(cell, label, ink_on(look), 3);
            if (now.written.contains(index) && now.written.at(index) == frame.focus.thread)
                outline(cell.inset(-1), colour::text, 2.5F);
            if (is_own && cell.has_pointer()) frame.offer({frame.buffer(output).name, index}, gesture.hovered);
        }
    }
    Footer footer{.legend = {{Look::solid, tr("centre"), dimmed(own, 0.45F)},
                             {Look::solid, tr("halo"), dimmed(halo, 0.45F)},
                             {Look::solid, tr("summed by this thread"), own}},
                  .headline = tr("{0} writes {1} and needs {3}. That takes {2}.",
                                 capitalised(block_name(frame.launch(), frame.trace().block)),
                                 counted(whole.written.size(), "pixel"), counted(whole.global_reads, "global read"),
                                 grouped(whole.read.size()))};
    if (!whole.misled.empty()) footer.legend.push_back({Look::missed, tr("sums cells that nobody loaded")});
    return footer;
}

bool suits_halo(const DocumentResult& result) {
    const BoundLaunch& bound = result.bound();
    const auto is_global = [&](u32 region) { return bound.regions[region].space == Space::global; };
    return is_image(shape_after_run(result)) && std::ranges::count_if(bound.buffers, is_global) == 2 &&
           bound.buffer(0).shape == bound.buffer(1).shape && bound.buffer(0).shape.channels == 1;
}

}  // namespace

extern const ViewType halo_view{.id = "halo",
                                .title = phrase("Halo"),
                                .accepts = suits_halo,
                                .sentence = pixel_sentence,
                                .create = make_view<StatelessView<draw_halo, Offers::cell_labels>>,
                                .colouring = Colouring::none,
                                .shows_one_block = true};

}  // namespace warplens::ui
