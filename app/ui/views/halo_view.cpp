// An image, and close up the pixels that one block reads and writes.
#include <set>

#include "analysis/trace/block_footprint.h"
#include "ui/views/parts/cell_rows.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

void draw_overview(Frame& frame, Rect rect, size_t output, bool hovered) {
    const Shape& shape = frame.bound().buffer(output).shape;
    const ImVec2 size(static_cast<float>(shape.columns), static_cast<float>(shape.rows()));
    const float scale = std::max(1e-3F, std::min(rect.width() / size.x, (rect.height() / 2 - px(36)) / size.y));
    rect.cut_top((rect.height() - 2 * (size.y * scale + px(36))) / 2);
    for (const size_t buffer : {output == 0 ? size_t{1} : 0, output}) {
        text(rect.cut_top(px(28)).left(), frame.bound().buffer(buffer).name, mono(17));
        const Grid grid{rect.cut_top(size.y * scale + px(8)).min,
                        {scale, scale},
                        static_cast<i64>(shape.columns),
                        static_cast<i64>(shape.rows())};
        paint(frame, grid.bounds(), grid.origin,
              render::ImagePaint{.common = {.buffer = buffer},
                                 .scale = scale,
                                 .plain = buffer != output,
                                 .before = buffer != output,
                                 .outline_strength = scale > 1 ? 0.2F : 0});
        if (const auto index = grid.index_at(ImGui::GetMousePos()))
            frame.offer({frame.bound().buffer(output).name, index}, hovered);
    }
}

Footer draw_halo(Frame& frame, Rect rect, const Gesture& gesture) {
    const size_t output = main_buffer(frame.result).value();
    draw_overview(frame, rect.cut_left(rect.width() * 0.27F), output, gesture.hovered);
    rect = Rect{rect.min + px(24, 6), rect.max - px(0, 10)};
    if (frame.detail == nullptr) return {};
    const auto after = [&](size_t steps) {
        return footprint_of(frame.bound(), frame.detail->trace(), steps, frame.focus.thread);
    };
    const BlockFootprint whole = after(frame.detail->trace().steps.size());
    const BlockFootprint now = frame.is_stepping() ? after(frame.detail->steps) : whole;
    const auto columns = static_cast<i64>(frame.bound().buffer(output).shape.columns);
    std::set<i64> all = whole.read;
    for (const auto& [index, thread] : whole.written) all.insert(index);
    if (all.empty()) return {};
    const auto [left, right] = std::ranges::minmax(all, {}, [&](i64 index) { return index % columns; });
    const i64 first = *all.begin() / columns * columns + left % columns;
    const i64 rows = *all.rbegin() / columns - *all.begin() / columns + 1;
    const ImVec2 cells(static_cast<float>(right % columns - left % columns + 1), static_cast<float>(rows));
    const float pitch = std::min({rect.width() / cells.x, rect.height() / cells.y, px(60)});
    const Grid grid{rect.centre() - cells * pitch / 2, {pitch, pitch}, columns, static_cast<i64>(cells.y), first};
    const ImU32 own = frame.block_colour(frame.detail->trace().block);
    const ImU32 halo = own == colour::pink ? colour::violet : colour::pink;
    const Region& input = frame.bound().regions[whole.input];
    const auto is_focused = [&](i64 index) {
        return now.written.contains(index) && now.written.at(index) == frame.focus.thread;
    };
    for (i64 row = 0; row < grid.rows && cells.x * cells.y < 20'000; ++row) {
        for (i64 index = first + row * columns; index < first + row * columns + static_cast<i64>(cells.x); ++index) {
            const Rect cell = grid.cell(index);
            const auto writer = whole.written.find(index);
            const bool is_own = writer != whole.written.end();
            Look look = now.read.contains(index) ? (now.window.contains(index) ? Look::solid : Look::dim) : Look::empty;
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
            if (is_focused(index)) outline(cell.inset(-1), colour::text, 2.5F);
            if (is_own && cell.contains(ImGui::GetMousePos()))
                frame.offer({frame.bound().buffer(output).name, index}, gesture.hovered);
        }
    }
    Footer footer{.legend = {{Look::dim, tr("centre"), own},
                             {Look::dim, tr("halo"), halo},
                             {Look::solid, tr("summed by this thread"), own}},
                  .caption = tr("{0} writes {1} and needs {3}. That takes {2}.",
                                capitalised(block_name(frame.launch(), frame.detail->trace().block)),
                                counted(whole.written.size(), "pixel"), counted(whole.global_reads, "global read"),
                                grouped(whole.read.size()))};
    if (!whole.misled.empty()) footer.legend.push_back({Look::missed, tr("sums cells that nobody loaded")});
    return footer;
}

bool accepts(const DocumentResult& result) {
    const BoundLaunch& bound = result.bound();
    return is_image(shape_after_run(result).value_or(Shape{})) && bound.buffers.size() == 2 &&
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
