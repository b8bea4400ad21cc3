#include "analysis/trace/block_state.h"

namespace warplens {
namespace {

/// Copies the bytes of a store that fall into element `index`.
void copy_stored_bytes(const LaneAccess& store, i64 index, i64 element_bytes, BlockState::Element& element) {
    for (i64 byte = 0; byte < store.step.bytes; ++byte) {
        const i64 place = store.value.offset + byte - index * element_bytes;
        if (place >= 0 && place < std::min<i64>(element_bytes, std::ssize(element.data)))
            element.data[place] = store.value.data[byte];
    }
}

void apply_access(const BoundLaunch& bound, const LaneAccess& access, BlockState& state) {
    for (i64 index = access.element; index < access.end; ++index) {
        BlockState::Element& element = state.elements[{access.region(), index}];
        if (access.is_dropped) {
            element.stray = true;
            continue;
        }
        if (reads(access.step.access)) element.reader = access.thread;
        element.read_too_soon |= access.is_too_soon(index);
        if (!access.is_write()) continue;
        element.writer = access.thread;
        element.written_at = access.step_index;
        ++element.writes;
        copy_stored_bytes(access, index, bound.regions[access.region()].shape.element_bytes(), element);
    }
}

/// Whether stepping pauses once the first `steps` steps are done.
bool pauses_after(const Trace& trace, size_t steps, StepBy by) {
    const StepKind last = trace.steps[steps - 1].kind;
    const StepKind next = trace.steps[steps].kind;
    if (by == StepBy::access) return last == StepKind::access;
    if (by == StepBy::barrier) return next == StepKind::barrier_release;
    return next == StepKind::line || next == StepKind::barrier_release || last == StepKind::barrier_wait;
}

}  // namespace

BlockState state_after(const BoundLaunch& bound, const Trace& trace, size_t steps) {
    using Activity = BlockState::Activity;
    BlockState state;
    for_each_access(bound, trace, steps, [&](const LaneAccess& access) { apply_access(bound, access, state); });

    state.threads.resize(bound.launch().block_threads());
    for (size_t index = 0; index < std::min(steps, trace.steps.size()); ++index) {
        const Step& step = trace.steps[index];

        if (step.kind == StepKind::barrier_release) {
            for (BlockState::Thread& thread : state.threads) {
                if (thread.activity == Activity::waiting) thread.activity = Activity::running;
            }
        }
        Activity activity = step.kind == StepKind::exit ? Activity::done : Activity::running;
        if (step.kind == StepKind::barrier_wait) activity = Activity::waiting;
        for (const u32 lane : Lanes{step.at.lanes})
            state.threads[step.at.warp * warp_size + lane] = {activity, step.at.line};
    }
    return state;
}

size_t next_pause(const Trace& trace, size_t steps, StepBy by, bool forward) {
    const size_t end = trace.steps.size();
    steps = std::min(steps, end);
    while (forward ? steps < end : steps > 0) {
        steps = forward ? steps + 1 : steps - 1;
        if (steps > 0 && steps < end && pauses_after(trace, steps, by)) break;
    }
    return steps;
}

size_t steps_until(const BoundLaunch& bound, const Trace& trace, ThreadId thread, int line, u32 region,
                   std::optional<i64> element) {
    size_t fallback = trace.steps.size();
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        if (!takes_part(step, thread) || (line != 0 && step.at.line != line)) continue;
        if (!element && step.kind == StepKind::barrier_wait) return next_pause(trace, index, StepBy::barrier, true);
        if (line != 0) fallback = index + 1;
        if (!element || step.kind != StepKind::access || step.subject != region || (line == 0 && !writes(step.access)))
            continue;
        const LaneAccess access = lane_access(bound, trace, index, thread - step.at.lane_zero);
        if (*element >= access.element && *element < access.end) return index + 1;
    }
    return fallback;
}

}  // namespace warplens
