#include "ui/views/parts/cell_rows.h"

namespace warplens::ui {
namespace {

constexpr float warp_row_height = 24;

constexpr float warp_names_width = 34;
constexpr float status_width = 122;

std::string whereabouts(std::span<const BlockState::Thread> lanes, const Step* last, u32 warp) {
    using Activity = BlockState::Activity;
    const auto doing = [&](Activity activity) {
        return std::ranges::find(lanes, activity, &BlockState::Thread::activity);
    };
    if (const auto running = doing(Activity::running); running != lanes.end()) {
        const bool stepped = last != nullptr && last->at.warp == warp && last->at.lanes != 0;
        return tr("line {}", stepped ? last->at.line : running->line);
    }
    if (const auto waiting = doing(Activity::waiting); waiting != lanes.end())
        return tr("at barrier, line {}", waiting->line);
    return doing(Activity::not_started) != lanes.end() ? tr("not started") : tr("done");
}

}  // namespace

float warp_list_height(const LaunchConfig& launch) {
    constexpr float margins = 40;
    constexpr u32 most_rows = 4;
    return margins + warp_row_height * static_cast<float>(std::min(launch.block_warps(), most_rows));
}

void warp_list(const Frame& frame, Panel& panel) {
    const LaunchConfig& launch = frame.launch();
    const std::vector<BlockState::Thread>& threads = frame.detail->block.threads;
    const ThreadId block_start = frame.trace().block * launch.block_threads();
    text_in(panel.row(name_row), tr("Each warp's lanes. Filled: running. Hollow: masked off or paused."),
            {14, colour::muted});
    const Step* last = frame.detail->last_step();

    for (u32 warp = 0; warp < launch.block_warps(); ++warp) {
        Rect row = panel.row(warp_row_height);
        if (last != nullptr && last->at.warp == warp) Panel::follow(static_cast<int>(warp), row);
        const u32 first = warp * warp_size;
        const u32 count = std::min(warp_size, launch.block_threads() - first);
        text(row.cut_left(px(warp_names_width)).left(), fmt::format("w{}", warp), mono(14));
        text(row.cut_right(px(status_width)).right(), whereabouts(std::span(threads).subspan(first, count), last, warp),
             {14, colour::muted}, Align::right);
        const Grid grid{row.min + px(0, 2), {row.width() / warp_size, px(20)}, count, 1, first};
        for (u32 rank = first; rank < first + count; ++rank) draw_stepping_thread(frame, grid.cell(rank), rank);
        if (frame.focus.thread && grid.shows(*frame.focus.thread - block_start))
            outline(grid.cell(*frame.focus.thread - block_start).inset(-1), colour::text, 1.5F, 2);
        if (const auto rank = grid.index_at_pointer())
            frame.offer({.thread = block_start + static_cast<u32>(*rank)}, ImGui::IsWindowHovered());
    }
}

}  // namespace warplens::ui
