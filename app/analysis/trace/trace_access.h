#pragma once

#include <algorithm>

#include "launch/bound_launch.h"
#include "launch/trace/trace.h"

namespace warplens {

/// One lane's part in one access of a trace, in elements and not in bytes.
struct LaneAccess {
    const Step& step;
    const LaneValue& value;
    size_t step_index = 0;
    ThreadId thread = 0;
    Space space = Space::nowhere;
    i64 element = 0;          ///< The first that it covers.
    i64 end = 0;              ///< One past the last.
    bool is_dropped = false;  ///< It was out of bounds or misaligned.

    [[nodiscard]] u32 region() const { return step.subject; }
    [[nodiscard]] bool is_write() const { return writes(step.access); }
    /// Whether it read shared memory before that was loaded: any of its elements, or the one given.
    [[nodiscard]] bool is_too_soon() const { return value.unloaded != 0; }
    [[nodiscard]] bool is_too_soon(i64 index) const { return ((value.unloaded >> (index - element)) & 1U) != 0; }
};

/// The step at `step_index` must be an access that `lane` takes part in.
inline LaneAccess lane_access(const BoundLaunch& bound, const Trace& trace, size_t step_index, u32 lane) {
    const Step& step = trace.steps[step_index];
    const Region& region = bound.regions[step.subject];
    const LaneValue& value = trace.value(step, lane);
    return {step,
            value,
            step_index,
            step.at.lane_zero + lane,
            region.space,
            element_at(region, value.offset),
            element_at(region, value.offset + step.bytes - 1) + 1,
            has_lane(step.marked, lane)};
}

/// Calls `visit(LaneAccess)` for every lane of every access among the first `steps` steps, in order.
template <class Visit>
void for_each_access(const BoundLaunch& bound, const Trace& trace, size_t steps, Visit visit) {
    for (size_t index = 0; index < std::min(steps, trace.steps.size()); ++index) {
        if (trace.steps[index].kind != StepKind::access) continue;
        for (const u32 lane : Lanes{trace.steps[index].at.lanes}) visit(lane_access(bound, trace, index, lane));
    }
}

inline bool takes_part(const Step& step, ThreadId thread) {
    return thread - step.at.lane_zero < warp_size && has_lane(step.at.lanes, thread - step.at.lane_zero);
}

}  // namespace warplens
