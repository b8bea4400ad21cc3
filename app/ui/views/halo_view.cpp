// An image, and close up the pixels that one block reads and writes.

#include "analysis/trace/block_footprint.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr float most_cells = 20'000;
constexpr float thumbnail_margins = 36;  ///< For its name, and the gap under it.
constexpr float largest_cell = 60;

void draw_overview(Frame& frame, Rect rect, size_t output, bool hovered) {
    const Shape& shape = frame.buffer(output).shape;
    const ImVec2 size = to_vec(shape.columns, shape.rows());
    const float scale =
        std::max(1e-3F, std::min(rect.width() / size.x, (rect.height() / 2 - px(thumbnail_margins)) / size.y));
    rect.cut_top((rect.height() - 2 * (size.y * scale + px(thumbnail_margins))) / 2);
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

Footer draw_halo(Frame& frame, Rect rect, const Gesture& gesture) {
    const size_t output = frame.output();
    draw_overview(frame, rect.cut_left(rect.width() * 0.27F), output, gesture.hovered);
    rect = Rect{rect.min + px(24, 6), rect.max - px(0, 10)};
    if (frame.detail == nullptr) return {};
    const auto after = [&](size_t steps) {
        return footprint_of(frame.bound(), frame.trace(), steps, frame.focus.thread);
    };
    const BlockFootprint whole = after(frame.trace().steps.size());
    const BlockFootprint now = frame.is_stepping() ? after(frame.detail->steps) : whole;
    const auto columns = static_cast<i64>(frame.buffer(output).shape.columns);
    std::set<i64> all = whole.read;
    for (const auto& [index, thread] : whole.written) all.insert(index);
    if (all.empty()) return {};
    // The grid covers the smallest rectangle around all that the block touches.
    const auto [left, right] = std::ranges::minmax(all, {}, [&](i64 index) { return index % columns; });
    const i64 first = *all.begin() / columns * columns + left % columns;
    const i64 rows = *all.rbegin() / columns - *all.begin() / columns + 1;
    const ImVec2 cells = to_vec(right % columns - left % columns + 1, rows);
    const float pitch = std::min({rect.width() / cells.x, rect.height() / cells.y, px(largest_cell)});
    const Grid grid{rect.centre() - cells * pitch / 2, {pitch, pitch}, columns, static_cast<i64>(cells.y), first};
    const ImU32 own = frame.block_colour(frame.trace().block);
    const ImU32 halo = own == colour::pink ? colour::violet : colour::pink;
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
            }
            const bool has_value =
                now.read.contains(index) && input.contents && std::cmp_less(index, input.contents->size());
            if (look != Look::missed)
                cell_text(cell, has_value ? std::to_string(input.contents->data()[index]) : "?", ink_on(look), 3);
            if (now.written.contains(index) && now.written.at(index) == frame.focus.thread)
                outline(cell.inset(-1), colour::text, 2.5F);
            if (is_own && cell.has_pointer()) frame.offer({frame.buffer(output).name, index}, gesture.hovered);
        }
    }
    Footer footer{.legend = {{Look::dim, tr("centre"), own},
                             {Look::dim, tr("halo"), halo},
                             {Look::solid, tr("summed by this thread"), own}},
                  .caption = tr("{0} writes {1} and needs {3}. That takes {2}.",
                                capitalised(block_name(frame.launch(), frame.trace().block)),
                                counted(whole.written.size(), "pixel"), counted(whole.global_reads, "global read"),
                                grouped(whole.read.size()))};
    if (!whole.misled.empty()) footer.legend.push_back({Look::missed, tr("sums cells that nobody loaded")});
    return footer;
}

bool accepts(const DocumentResult& result) {
    const BoundLaunch& bound = result.bound();
    return is_image(shape_after_run(result)) && bound.buffers.size() == 2 &&
           bound.buffer(0).shape == bound.buffer(1).shape;
}

}  // namespace

extern const ViewType halo_view{.id = "halo",
                                .accepts = accepts,
                                .sentence = pixel_sentence,
                                .create = make_view<StatelessView<draw_halo>>,
                                .colouring = Colouring::none,
                                .shows_one_block = true};

}  // namespace warplens::ui
