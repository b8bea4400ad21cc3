// An image, and close up the pixels that one block reads and writes.
#include <set>

#include "ui/cell_rows.h"
#include "ui/views.h"

namespace warplens::ui {
namespace {

struct Footprint {
    std::set<i64> read;
    std::map<i64, ThreadId> written;
    std::set<i64> window;       ///< The pixels that reach the focused thread, directly or through the tile.
    std::set<ThreadId> misled;  ///< Threads that read a tile cell which nobody had loaded.
    u32 input = 0;
    u64 global_reads = 0;
};

Footprint footprint_of(const Frame& frame, size_t steps) {
    const Trace& trace = frame.detail->trace();
    Footprint print;
    std::map<ThreadId, i64> last_read;
    std::map<i64, i64> pixel_in_cell;
    std::set<i64> direct;
    for (const Step& step : std::span(trace.steps).first(steps)) {
        const Space space = step.kind == StepKind::access ? frame.job().regions[step.subject].space : Space::nowhere;
        for (const u32 lane :
             Lanes{space == Space::global || space == Space::shared ? step.at.lanes & ~step.marked : 0}) {
            const ThreadId thread = step.at.lane_zero + lane;
            const i64 index = elements_of(frame.job(), trace, step, lane).first;
            if (space == Space::global && writes(step.access)) {
                print.written[index] = thread;
            } else if (space == Space::global) {
                print.read.insert(last_read[thread] = index);
                print.input = step.subject;
                ++print.global_reads;
                if (thread == frame.focus.thread) direct.insert(index);
            } else if (writes(step.access)) {
                pixel_in_cell[index] = last_read[thread];
            } else if (!pixel_in_cell.contains(index)) {
                print.misled.insert(thread);
            } else if (thread == frame.focus.thread) {
                print.window.insert(pixel_in_cell[index]);
            }
        }
    }
    if (pixel_in_cell.empty()) print.window = direct;
    return print;
}

void draw_overview(Frame& frame, Rect rect, size_t output, bool hovered) {
    const Shape& shape = frame.job().buffer(output).shape;
    const ImVec2 size(static_cast<float>(shape.columns), static_cast<float>(shape.rows()));
    const float scale = std::max(1e-3F, std::min(rect.width() / size.x, (rect.height() / 2 - px(36)) / size.y));
    rect.cut_top((rect.height() - 2 * (size.y * scale + px(36))) / 2);
    for (const size_t buffer : {output == 0 ? size_t{1} : 0, output}) {
        text(rect.cut_top(px(28)).left(), frame.job().buffer(buffer).name, mono(17));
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
            frame.offer({frame.job().buffer(output).name, index}, hovered);
    }
}

}  // namespace

Footer halo_view(Frame& frame, Rect rect, const Gesture& gesture, size_t output) {
    draw_overview(frame, rect.cut_left(rect.width() * 0.27F), output, gesture.hovered);
    rect = Rect{rect.min + px(24, 6), rect.max - px(0, 10)};
    if (frame.detail == nullptr) return {};
    const Footprint whole = footprint_of(frame, frame.detail->trace().steps.size());
    const Footprint now = frame.is_stepping() ? footprint_of(frame, frame.detail->steps) : whole;
    const auto columns = static_cast<i64>(frame.job().buffer(output).shape.columns);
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
    const Region& input = frame.job().regions[whole.input];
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
            look == Look::empty ? dashed_outline(cell, colour::faint) : draw_cell(cell, look, is_own ? own : halo);
            const bool has_value =
                now.read.contains(index) && input.contents && std::cmp_less(index, input.contents->size());
            if (look != Look::missed)
                cell_text(cell, has_value ? std::to_string(input.contents->data()[index]) : "?", ink_on(look), 3);
            if (is_focused(index)) outline(cell.inset(-1), colour::text, 2.5F);
            if (is_own && cell.contains(ImGui::GetMousePos()))
                frame.offer({frame.job().buffer(output).name, index}, gesture.hovered);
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

}  // namespace warplens::ui
