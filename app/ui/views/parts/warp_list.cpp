#include <fmt/format.h>

#include "ui/views/parts/cell_rows.h"
#include "ui/views/parts/warp_list.h"

namespace warplens::ui {
namespace {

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

void warp_list(Frame& frame, Panel& panel) {
    const LaunchConfig& launch = frame.launch();
    const std::vector<BlockState::Thread>& threads = frame.detail->block.threads;
    const ThreadId block_start = frame.detail->trace().block * launch.block_threads();
    const Rect title = panel.row(28);
    const std::string key = tr("Each warp's lanes. Filled: running. Hollow: masked off or paused.");
    text(title.left(), key, fitted({14, colour::muted}, key, title.width()));
    const Step* last = frame.detail->last_step();
    int& followed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("followed warp"));

    for (u32 warp = 0; warp < launch.block_warps(); ++warp) {
        Rect row = panel.row(24);
        if (last != nullptr && last->at.warp == warp &&
            std::cmp_not_equal(std::exchange(followed, static_cast<int>(warp)), warp))
            Panel::reveal(row);
        const u32 first = warp * warp_size;
        const u32 count = std::min(warp_size, launch.block_threads() - first);
        text(row.cut_left(px(34)).left(), fmt::format("w{}", warp), mono(14));
        text(row.cut_right(px(122)).right(), whereabouts(std::span(threads).subspan(first, count), last, warp),
             {14, colour::muted}, Align::right);
        const Grid grid{row.min + px(0, 2), {row.width() / warp_size, px(20)}, count, 1, first};
        for (u32 rank = first; rank < first + count; ++rank) draw_stepping_thread(frame, grid.cell(rank), rank);
        if (frame.focus.thread && grid.shows(*frame.focus.thread - block_start))
            outline(grid.cell(*frame.focus.thread - block_start).inset(-1), colour::text, 1.5F, 2);
        if (const auto rank = grid.index_at(ImGui::GetMousePos()))
            frame.offer({.thread = block_start + static_cast<u32>(*rank)}, ImGui::IsWindowHovered());
    }
}

}  // namespace warplens::ui
