// The buttons that move a stopped block on, and the sentence that says where it is.

#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

Message describe_stop(const BlockStop& stop, const LaunchConfig& launch) {
    const Message block = block_name(launch, stop.block);
    const u32 arrived = stop.threads_arrived();
    if (arrived == 0) return tr("No thread of {} comes to line {}.", block, stop.place.line);
    const Message who = arrived == launch.block_threads()
                            ? tr("Every thread of {} has just run line {}", block, stop.place.line)
                            : tr_count(arrived, "{} of the {} threads of {} has just run line {}",
                                       "{} of the {} threads of {} have just run line {}",
                                       grouped(launch.block_threads()), block, stop.place.line);
    const u64 visit = stop.earlier_visits + 1;
    if (stop.is_last) return tr("{}: visit {}, the last.", who, grouped(visit));
    return visit == 1 ? tr("{}, for the first time.", who) : tr("{}: visit {}.", who, grouped(visit));
}

/// The selected thread, or if that is elsewhere, the first that has come to the line.
u32 leading_rank(const Frame& frame, const BlockStop& stop) {
    const u32 chosen = frame.launch().rank_of(frame.chosen.thread.value_or(0));
    for (u32 rank = 0; !stop.has_arrived(chosen) && rank < frame.launch().block_threads(); ++rank) {
        if (stop.has_arrived(rank)) return rank;
    }
    return chosen;
}

}  // namespace

void stop_bar(Workspace& workspace, const Frame& frame, Rect rect) {
    std::optional<StopRequest>& request = workspace.watching.request;
    fill(rect, colour::well, 7);
    Rect bar = rect.inset(px(6));
    const BlockStop* stop = frame.stop();
    const auto pressed = [&](const char* id, const Message& label, ImGuiKey key, const Message& tip, bool is_possible) {
        const Disabled impossible(!is_possible);
        const bool clicked = button(id, bar.cut_left(px(button_width - 8), px(6)), label);
        hint(tip);
        return is_possible && (clicked || key_pressed(key, true));
    };
    const bool is_somewhere = stop != nullptr && stop->threads_arrived() > 0;
    if (pressed("continue", tr("Continue"), ImGuiKey_RightArrow, tr("On to this line's next visit (Right)"),
                is_somewhere && !stop->is_last))
        request = StopRequest{.place = {stop->place.line, {stop->place.visit.barriers, stop->place.visit.count + 1}}};
    if (pressed("back", tr("Back"), ImGuiKey_LeftArrow, tr("To its visit before (Left)"),
                is_somewhere && stop->previous))
        request = StopRequest{.place = {stop->place.line, stop->previous.value_or(Visit{})}};
    if (pressed("next line", tr("Next line"), ImGuiKey_F10, tr("To the line that the selected thread runs next (F10)"),
                is_somewhere))
        request = StopRequest{StopRequest::Way::next_line, stop->place, 0, leading_rank(frame, *stop)};
    if (icon_button("end stop", bar.cut_right(bar.height(), px(6)), Icon::close,
                    tr("Let the block run to its end (Esc)")) ||
        key_pressed(ImGuiKey_Escape))
        request.reset();
    bar.cut_left(px(6));
    sentence(bar, stop != nullptr ? describe_stop(*stop, frame.launch()) : tr("Running the block…"), caption);
}

}  // namespace warplens::ui
