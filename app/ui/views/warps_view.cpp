// The focused block's warps, line by line, with the lanes that take part in each.
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr float labels_width = 62;
constexpr float tallest_warp = 36;
constexpr float warp_titles_height = 38;

Footer draw_warps(const Frame& frame, Rect rect, const Gesture& gesture) {
    constexpr size_t most_rows = 40;
    constexpr u32 side_by_side = 2;
    if (frame.detail == nullptr) return {};
    const LaunchConfig& launch = frame.launch();
    const Trace& trace = frame.trace();
    const u32 first = frame.focused_warp() / side_by_side * side_by_side;
    const u32 count = std::min(side_by_side, launch.block_warps() - first);
    std::array<std::vector<size_t>, side_by_side> rows;
    std::array<size_t, side_by_side> all_rows{};
    std::array<size_t, side_by_side> skipped{};
    for (u32 column = 0; column < count; ++column) {
        std::vector<size_t>& steps = rows.at(column) = line_steps(trace, first + column);
        all_rows.at(column) = steps.size();
        // While the block is stepped, the rows move on with it.
        const auto done = static_cast<size_t>(std::ranges::lower_bound(steps, frame.detail->steps) - steps.begin());
        skipped.at(column) = frame.is_stepping() ? std::max(done, most_rows) - most_rows : 0;
        steps.erase(steps.begin(), steps.begin() + static_cast<i64>(skipped.at(column)));
        steps.resize(std::min(steps.size(), most_rows));
    }
    const float width = rect.width_of_each(count);
    const float height =
        std::min(px(tallest_warp),
                 (rect.height() - px(44)) / static_cast<float>(std::max({rows[0].size(), rows[1].size(), size_t{1}})));
    for (u32 warp = first; warp < first + count; ++warp) {
        Rect column = rect.cut_left(width).inset(px(6), 0);
        const Rect labels = column.cut_left(px(labels_width));
        const u32 lanes = std::min(warp_size, launch.block_threads() - warp * warp_size);
        const size_t from = skipped.at(warp - first);
        const Message all = counted(all_rows.at(warp - first), "step");
        Message title = trace.truncated ? tr("Warp {}: over {}", warp, all) : tr("Warp {}: {}", warp, all);
        if (all_rows.at(warp - first) > most_rows)
            title += tr(", of which {} to {} are shown", grouped(from + 1), grouped(from + most_rows));
        text_in(column.cut_top(px(warp_titles_height)), title, heading);
        for (const size_t index : rows.at(warp - first)) {
            if (index >= frame.detail->steps) break;
            const WarpAt& at = trace.steps[index].at;
            const Grid grid{column.cut_top(height).min, {column.width() / warp_size, height}, warp_size};
            text({labels.max.x - px(8), grid.bounds().centre().y}, tr("line {}", at.line),
                 {std::min(15.0F, height / px(1.2F)), colour::muted}, Align::right);
            for (u32 lane = 0; lane < warp_size; ++lane) {
                Look look = lane < lanes ? Look::idle : Look::empty;
                if (has_lane(at.lanes, lane)) look = Look::solid;
                draw_cell(grid.cell(lane).inset(0, height * 0.06F), look,
                          frame.thread_colour(at.lane_zero + std::min(lane, lanes - 1)));
            }
            if (frame.focus.thread && *frame.focus.thread - at.lane_zero < lanes)
                outline(grid.cell(*frame.focus.thread - at.lane_zero), colour::text, 1.5F, 2);
            if (const auto lane = grid.index_at_pointer(); lane && *lane < lanes)
                frame.offer({.thread = at.lane_zero + static_cast<u32>(*lane)}, gesture.hovered);
        }
    }
    return {.legend = {{Look::solid, tr("running")}, {Look::idle, tr("switched off")}, {Look::empty, tr("no thread")}},
            .caption = std::ranges::max(all_rows) > most_rows
                           ? tr("The view is cut short. Step a block to see the rest.")
                           : Message(),
            .headline = tr("In {}, lanes are busy in {:.0f}% of their warps' steps.", block_name(launch, trace.block),
                           100 * share_of_busy_lanes(trace))};
}

}  // namespace

extern const ViewType warps_view{.id = "warps",
                                 .title = phrase("Warps, line by line"),
                                 .accepts = has_output,
                                 .sentence = brief_sentence,
                                 .create = make_view<StatelessView<draw_warps>>};

}  // namespace warplens::ui
