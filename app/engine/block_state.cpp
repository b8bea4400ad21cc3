#include "engine/block_state.h"

#include <algorithm>

namespace warplens {
namespace {

void apply_access(const Job& job, const Trace& trace, size_t index, BlockState& state) {
    const Step& step = trace.steps[index];
    const Region& region = job.regions[step.subject];
    const i64 size = region.shape.element_bytes();
    for (const u32 lane : Lanes{step.at.lanes}) {
        const LaneValue& value = trace.value(step, lane);
        const auto [first, end] = elements_of(job, trace, step, lane);
        for (i64 at = first; at < end; ++at) {
            BlockState::Element& element = state.elements[{step.subject, at}];
            if (has_lane(step.marked, lane)) {
                element.stray = true;
                continue;
            }
            if (reads(step.access)) {
                element.reader = step.at.lane_zero + lane;
                element.read_too_soon |= region.space == Space::shared && !element.writer;
            }
            if (!writes(step.access)) continue;
            element.writer = step.at.lane_zero + lane;
            element.written_at = index;
            ++element.writes;
            for (i64 byte = 0; byte < step.bytes; ++byte) {
                const i64 place = value.offset + byte - at * size;
                if (place >= 0 && place < std::min<i64>(size, max_access_bytes)) element.data[place] = value.data[byte];
            }
        }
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

std::pair<i64, i64> elements_of(const Job& job, const Trace& trace, const Step& access, u32 lane) {
    const i64 offset = trace.value(access, lane).offset;
    const Region& region = job.regions[access.subject];
    return {element_at(region, offset), element_at(region, offset + access.bytes - 1) + 1};
}

BlockState state_after(const Job& job, const Trace& trace, size_t steps) {
    using Activity = BlockState::Activity;
    BlockState state;
    state.threads.resize(job.launch().block_threads());
    for (size_t index = 0; index < std::min(steps, trace.steps.size()); ++index) {
        const Step& step = trace.steps[index];
        if (step.kind == StepKind::access) apply_access(job, trace, index, state);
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
        forward ? ++steps : --steps;
        if (steps > 0 && steps < end && pauses_after(trace, steps, by)) break;
    }
    return steps;
}

size_t steps_until(const Job& job, const Trace& trace, ThreadId thread, int line, u32 region,
                   std::optional<i64> element) {
    size_t fallback = trace.steps.size();
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        if (!takes_part(step, thread) || (line != 0 && step.at.line != line)) continue;
        if (!element && step.kind == StepKind::barrier_wait) return next_pause(trace, index, StepBy::barrier, true);
        if (line != 0) fallback = index + 1;
        if (!element || step.kind != StepKind::access || step.subject != region || (line == 0 && !writes(step.access)))
            continue;
        const auto [first, end] = elements_of(job, trace, step, thread - step.at.lane_zero);
        if (*element >= first && *element < end) return index + 1;
    }
    return fallback;
}

}  // namespace warplens
