#include "ui/frame.h"

namespace warplens::ui {
namespace {

Focus resolve(const Pick& pick, const Job& job, render::Planes& planes) {
    Focus focus{.thread = pick.thread};
    const auto named = [&](const Region& region) {
        return region.name == pick.array && (region.is_buffer || region.space == Space::shared);
    };
    const auto region = std::ranges::find_if(job.regions, named);
    if (pick.element && region != job.regions.end()) {
        focus.region = static_cast<u32>(region - job.regions.begin());
        focus.element = pick.element;
        if (const auto buffer = job.buffer_of(focus.region); buffer && !focus.thread) {
            focus.thread = writer_of(planes.writes(*buffer, *pick.element)[0]);
            if (!focus.thread) focus.thread = reader_of(planes.reads(*buffer, *pick.element)[0]);
        }
        // A slider may have shrunk the array from under the selection.
        if (!focus.thread && std::cmp_greater_equal(*pick.element, region->shape.count)) focus = {.thread = 0};
    }
    if (job.refusal || (focus.thread && *focus.thread >= job.launch().threads())) focus.thread.reset();
    return focus;
}

Focus focus_of(const State& state, const Job& job, render::Planes& planes) {
    const Focus selected = resolve(state.selected, job, planes);
    if (!state.hovered) return selected;
    const Focus hovered = resolve(*state.hovered, job, planes);
    const auto block = [&](const Focus& focus) {
        return focus.thread ? std::optional(job.launch().block_of(*focus.thread)) : std::nullopt;
    };
    // The time line and the tile belong to the selected block, so only a click leaves it.
    const bool held =
        state.playback.steps_block || state.setup.view() == ViewKind::tile || state.setup.view() == ViewKind::halo;
    return held && block(hovered) != block(selected) ? selected : hovered;
}

void seek_finding(State& state, const Job& job, const Trace& trace, ThreadId thread) {
    if (!std::exchange(state.seek_finding, false) || !state.finding) return;
    const Finding& finding = *state.finding;
    state.playback.steps = 0;
    for (const Culprit& culprit : finding.culprits) {
        if (job.launch().block_of(culprit.thread) != job.launch().block_of(thread)) continue;
        state.playback.steps = std::max(state.playback.steps, steps_until(job, trace, culprit.thread, culprit.line,
                                                                          finding.region, finding.element));
        if (!finding.element) break;
    }
}

template <class Paint>
void queue(Frame& frame, const Rect& rect, ImVec2 origin, Paint drawing) {
    if (rect.width() <= 0 || rect.height() <= 0) return;
    render::Paint& common = drawing.common;
    common.rectangle = {rect.min.x, rect.min.y, rect.max.x, rect.max.y};
    common.window_size = {ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
    common.origin = {origin.x, origin.y};
    common.ui_scale = px(1);
    common.ground = colour::ground;
    common.colour_by = static_cast<int>(frame.state.colour);
    common.blocks_shown = frame.blocks_shown;
    common.focus = frame.focus.thread.value_or(~0U);

    using Queued = std::pair<render::Painter*, Paint>;
    Queued queued{&frame.painter, drawing};
    const ImDrawCallback callback = [](const ImDrawList* /*list*/, const ImDrawCmd* command) {
        const ImDrawData& data = *ImGui::GetDrawData();
        const ImVec4 clip = command->ClipRect;
        const auto whole = [&](float length) {
            return static_cast<GLint>(std::max(length, 0.0F) * data.FramebufferScale.x);
        };
        glScissor(whole(clip.x), whole(data.DisplaySize.y - clip.w), whole(clip.z - clip.x), whole(clip.w - clip.y));
        Queued copy;  // ImGui's storage for it is not aligned.
        std::memcpy(static_cast<void*>(&copy), command->UserCallbackData, sizeof copy);
        copy.first->draw(copy.second);
    };
    ImGui::GetWindowDrawList()->AddCallback(callback, &queued, sizeof queued);
    ImGui::GetWindowDrawList()->AddCallback(ImDrawCallback_ResetRenderState,
                                            nullptr);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

ImU32 Frame::thread_colour(ThreadId thread) const {
    const u32 block = launch().block_of(thread);
    if (state.colour == ColourBy::warp)
        return rgb(palette::owners[(block * launch().block_warps() + launch().rank_of(thread) / warp_size) %
                                   palette::owners.size()]);
    return state.colour == ColourBy::thread ? rgb(palette::owners[thread % palette::owners.size()])
                                            : block_colour(block);
}

bool Frame::has_holes(size_t buffer) const {
    return blocks_shown == ~0U && std::ranges::any_of(outcome().findings, [&](const Finding& finding) {
               return finding.kind == FindingKind::unwritten_output && finding.region == job().buffers[buffer];
           });
}

void Frame::offer(const Pick& pick, bool hovered) {
    if (!hovered) return;
    pointed = pick;
    const bool dragged = ImGui::GetIO().MouseDragMaxDistanceSqr[0] > px(5) * px(5);
    if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !dragged) select(state, pick);
}

u64 length_of_playback(const Shown& shown) {
    if (shown.extras.host) return shown.extras.host->steps.size();
    return shown.outcome.job().refusal ? 0 : shown.outcome.job().launch().grid.count();
}

Frame make_frame(State& state, Session& session, render::Painter& painter, Detail& detail) {
    Frame frame{state, session, painter, *session.shown()};
    const Job& job = frame.job();
    Playback& playback = state.playback;
    if (frame.shown.extras.host) playback.steps_block = false;
    frame.focus = focus_of(state, job, session.planes());
    if (playback.blocks) frame.blocks_shown = static_cast<u32>(*playback.blocks);
    if (playback.blocks && !job.refusal && frame.view() == ViewKind::tile &&
        frame.blocks_shown <= job.launch().grid.count()) {
        const u32 rank = job.launch().rank_of(frame.focus.thread.value_or(0));
        frame.focus = {.thread = (std::max(frame.blocks_shown, 1U) - 1) * job.launch().block_threads() + rank};
    }
    if (!frame.focus.thread) return frame;
    state.focused_thread = *frame.focus.thread;

    const ThreadId thread = *frame.focus.thread;
    const u32 block = job.launch().block_of(thread);
    if (playback.steps_block) frame.blocks_shown = block;
    const std::shared_ptr<const Replay> replay = session.replay(block);
    if (!replay) return frame;
    seek_finding(state, job, replay->trace, thread);
    size_t steps = replay->trace.steps.size();
    if (playback.steps_block) steps = std::min(playback.steps, steps);
    const bool moved = detail.replay != replay || detail.steps != steps;
    if (detail.replay != replay && frame.view() == ViewKind::tile) detail.flow = tile_flow(job, replay->trace);
    if (moved) detail.block = state_after(job, replay->trace, steps);
    if (moved || detail.thread != thread) detail.story = tell(job, replay->trace, thread, steps);
    detail.replay = replay;
    detail.steps = steps;
    detail.thread = thread;
    frame.detail = &detail;
    return frame;
}

void paint(Frame& frame, const Rect& rect, ImVec2 origin, render::CellPaint cells) {
    cells.common.holes_are_faults = cells.kind == render::CellKind::writers && frame.has_holes(cells.common.buffer);
    queue(frame, rect, origin, cells);
}

void paint(Frame& frame, const Rect& rect, ImVec2 origin, render::ImagePaint image) {
    image.common.holes_are_faults = frame.has_holes(image.common.buffer);
    const BufferTotals& totals = frame.outcome().picture.totals[image.common.buffer];
    image.complete = frame.blocks_shown == ~0U && totals.rewritten == 0 &&
                     totals.written == frame.job().buffer(image.common.buffer).shape.count;
    queue(frame, rect, origin, image);
}

}  // namespace warplens::ui
