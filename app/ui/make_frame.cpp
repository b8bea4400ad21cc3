#include "ui/workspace.h"

namespace warplens::ui {
namespace {

Focus resolve(const Selection& selection, const BoundLaunch& bound, render::MapTextures& textures) {
    Focus focus{.thread = selection.thread};
    const auto is_named = [&](const Region& it) { return it.name == selection.array && it.space == Space::shared; };
    const std::optional<size_t> buffer = bound.buffer_named(selection.array);
    const auto region =
        buffer ? bound.regions.begin() + bound.buffers[*buffer] : std::ranges::find_if(bound.regions, is_named);
    if (selection.element && region != bound.regions.end()) {
        focus.region = static_cast<u32>(region - bound.regions.begin());
        focus.element = selection.element;
        if (buffer && !focus.thread) {
            focus.thread = writer_of(textures.writes(*buffer, *selection.element)[0]);
            if (!focus.thread) focus.thread = reader_of(textures.reads(*buffer, *selection.element)[0]);
        }
        // A slider may have shrunk the array from under the selection.
        if (!focus.thread && std::cmp_greater_equal(*selection.element, region->shape.count)) focus = {.thread = 0};
    }
    if (!textures.has_owners()) return {};
    if (bound.refusal || (focus.thread && *focus.thread >= bound.launch().threads())) focus.thread.reset();
    return focus;
}

Focus focus_of(const Workspace& workspace, const Frame& frame) {
    const BoundLaunch& bound = frame.bound();
    const Focus& selected = frame.chosen;
    if (!workspace.hovered) return selected;
    const Focus hovered = resolve(*workspace.hovered, bound, frame.textures());
    const auto block = [&](const Focus& focus) {
        return focus.thread ? std::optional(bound.launch().block_of(*focus.thread)) : std::nullopt;
    };
    // The time line and the tile belong to the selected block, so only a click leaves it.
    const bool held = workspace.playback.steps_block || frame.stop_line || frame.view->shows_one_block;
    return held && block(hovered) != block(selected) ? selected : hovered;
}

/// Moves the time line to where the finding's threads in this block have made their accesses.
void seek_finding(Workspace& workspace, const BoundLaunch& bound, const Trace& trace, ThreadId thread) {
    if (!workspace.seek_finding) return;
    workspace.seek_finding = false;
    if (!workspace.finding) return;
    const Finding& finding = *workspace.finding;
    workspace.playback.steps = 0;
    for (const ThreadAtLine& culprit : finding.culprits) {
        if (bound.launch().block_of(culprit.thread) != bound.launch().block_of(thread)) continue;
        workspace.playback.steps =
            std::max(workspace.playback.steps,
                     steps_until(bound, trace, culprit.thread, culprit.line, finding.region, finding.element));
        if (!finding.element) break;
    }
}

/// A few cells that the thread touches itself are outlined as its accesses, together with its others.
bool say_more_than_accesses(const Ties& ties, const BoundLaunch& bound, const ThreadHistory& history) {
    constexpr u64 few = 8;
    if (ties.count(bound) > few) return true;
    for (const auto& [region, elements] : ties.elements) {
        for (const i64 element : elements) {
            const auto is_it = [&](const ElementAccess& it) { return it.region == region && it.element == element; };
            if (bound.buffer_of(region) && std::ranges::none_of(history.accesses, is_it)) return true;
        }
    }
    return false;
}

/// The focused block gives them at once. For an element that was clicked, the other blocks follow.
void find_ties(Frame& frame, Session& session, BlockDetail& detail, bool has_moved) {
    constexpr u64 most_threads_followed = u64{1} << 22;
    const auto [thread, region, element] = frame.focus;
    if (std::exchange(detail.tied_element, {region, element}) != std::pair(region, element) || has_moved) {
        const size_t steps = frame.is_stepping() ? detail.steps : SIZE_MAX;
        detail.ties = element ? ties_of(frame.bound(), frame.lineage(), region, *element, steps) : Ties{};
    }
    if (!element || !frame.shows_accesses()) return;

    const Ties* ties = &detail.ties;
    if (const std::optional<size_t> buffer = frame.bound().buffer_of(region)) {
        const u32 writes = frame.textures().writes(*buffer, *element)[0].count;
        const u32 uses = writes > 0 ? writes : frame.textures().reads(*buffer, *element)[0].count;
        frame.ties_go_on = uses > 1 && frame.launch().grid.count() > 1;
        const bool is_chosen = frame.chosen.region == region && frame.chosen.element == element;
        if (frame.ties_go_on && is_chosen && frame.blocks_shown == Frame::all_blocks &&
            frame.launch().threads() <= most_threads_followed) {
            const Ties* whole = session.ties().ties(frame.result.launch, region, *element, writes == 0);
            frame.ties_go_on = whole == nullptr;
            if (whole != nullptr) ties = whole;
        }
    }
    if (say_more_than_accesses(*ties, frame.bound(), detail.history)) frame.ties = ties;
}

/// Brings the stop and its watches up to date with the result, the selected block and what the learner has asked for.
void follow_stop(Workspace& workspace, Session& session, Frame& frame, WatchDetail& detail) {
    Watching& watching = workspace.watching;
    const BoundLaunch& bound = frame.bound();
    if (workspace.playback.steps_block) watching.request.reset();
    // A double click opens the editor, and its first half must not leave the block stopped.
    if (workspace.editor.wants_focus && ImGui::IsMouseDown(ImGuiMouseButton_Left)) watching = {};
    if (!frame.is_launched() || !frame.result.maps.has_owners || frame.result.program) return;
    if (std::exchange(detail.kernel, bound.kernel) != bound.kernel) detail.watchables.emplace(bound);
    frame.watch = &detail;
    if (!watching.request || !detail.watchables) return;
    const ThreadId thread = frame.chosen.thread.value_or(0);
    StopRequest request = *watching.request;
    request.block = bound.launch().block_of(thread);
    const std::shared_ptr<const BlockStop> stop = session.stops().stop(frame.result, request);
    if (stop && !session.stops().is_running()) {
        watching.request = StopRequest{.place = stop->place};
        if (std::exchange(watching.wants_suggestions, false))
            watching.watches = suggested_watches(*stop, bound, *detail.watchables, bound.launch().rank_of(thread));
    }
    frame.stop_line = watching.request->place.line;
    if (detail.stop == stop && detail.watches == watching.watches) return;
    detail.stop = stop;
    detail.watches = watching.watches;
    detail.rows.clear();
    for (const Watch& watch : watching.watches) {
        if (const Watchable* found = stop ? detail.watchables->find(watch) : nullptr)
            detail.rows.push_back({watch, values_at(*stop, bound, *found)});
    }
}

}  // namespace

Frame make_frame(Workspace& workspace, Session& session, render::Display& display, Actions& actions,
                 BlockDetail& detail) {
    const DocumentResult& result = *session.shown();
    const bool is_current = result.document == workspace.document;
    Frame frame{.result = result,
                .display = display,
                .actions = actions,
                .playback = workspace.playback,
                .selected = workspace.selected,
                .options = workspace.options,
                .finding = workspace.finding,
                .colour_by = workspace.colour,
                .tint_image = workspace.tint_image,
                .is_terse = is_presenting(),
                .is_current = is_current,
                .reveals_selection = workspace.reveal_selection && is_current};
    const BoundLaunch& bound = frame.bound();
    Playback& playback = workspace.playback;
    if (frame.result.program) playback.steps_block = false;
    if (playback.blocks) playback.phase.reset();
    if (frame.asks()) playback = {};
    if (playback.blocks) frame.blocks_shown = static_cast<u32>(*playback.blocks);
    frame.view = &view_for(result, workspace.options.view, !playback.blocks && !playback.steps_block, workspace.colour);
    display.textures().mark(result.report, workspace.colour == ColourBy::value);
    frame.chosen = resolve(workspace.selected, bound, display.textures());
    follow_stop(workspace, session, frame, detail.watch);
    frame.focus = focus_of(workspace, frame);
    if (frame.asks()) frame.focus.thread.reset();
    if (playback.blocks && !bound.refusal && frame.view->follows_playback &&
        frame.blocks_shown <= bound.launch().grid.count()) {
        const u32 rank = bound.launch().rank_of(frame.focus.thread.value_or(0));
        frame.focus = {.thread = (std::max(frame.blocks_shown, 1U) - 1) * bound.launch().block_threads() + rank};
    }
    if (!frame.focus.thread) return frame;
    workspace.focused_thread = *frame.focus.thread;

    const ThreadId thread = *frame.focus.thread;
    const u32 block = bound.launch().block_of(thread);
    if (playback.steps_block) frame.blocks_shown = block;
    const std::shared_ptr<const Replay> replay = session.replay(block);
    if (!replay) return frame;
    seek_finding(workspace, bound, replay->trace, thread);
    size_t steps = replay->trace.steps.size();
    if (playback.steps_block) steps = std::min(playback.steps, steps);
    const bool moved = detail.replay != replay || detail.steps != steps;

    if (moved) detail.block = state_after(bound, replay->trace, steps);
    if (moved || detail.thread != thread) detail.history = history_of(bound, replay->trace, thread, steps);
    detail.replay = replay;
    detail.steps = steps;
    detail.thread = thread;
    frame.detail = &detail;
    find_ties(frame, session, detail, moved);
    return frame;
}

}  // namespace warplens::ui
