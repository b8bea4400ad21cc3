#include "analysis/trace/warp_activity.h"

#include "analysis/checks/traffic.h"

namespace warplens {

std::vector<size_t> line_steps(const Trace& trace, u32 warp) {
    std::vector<size_t> found;
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        if (trace.steps[index].kind == StepKind::line && trace.steps[index].at.warp == warp) found.push_back(index);
    }
    return found;
}

double share_of_busy_lanes(const Trace& trace) {
    u64 busy = 0;
    u64 all = 0;
    for (const Step& step : trace.steps) {
        if (step.kind != StepKind::line) continue;
        busy += lane_count(step.at.lanes);
        all += warp_size;
    }
    return all == 0 ? 0 : static_cast<double>(busy) / static_cast<double>(all);
}

std::set<i64> elements_touched(const BoundLaunch& bound, const Trace& trace, size_t steps, u32 warp, u32 region,
                               bool with_dropped) {
    std::set<i64> elements;
    for (size_t index = 0; index < steps; ++index) {
        const Step& step = trace.steps[index];
        if (step.kind != StepKind::access || step.at.warp != warp || step.subject != region) continue;
        for (const u32 lane : Lanes{with_dropped ? step.at.lanes : step.at.lanes & ~step.marked})
            elements.insert(lane_access(bound, trace, index, lane).element);
    }
    return elements;
}

std::vector<Request> requests_of(const BoundLaunch& bound, const Trace& trace, size_t steps, u32 warp) {
    std::vector<Request> requests;
    for (size_t index = 0; index < steps; ++index) {
        const Step& step = trace.steps[index];
        if (step.kind != StepKind::access || step.at.warp != warp) continue;
        const std::optional<Traffic> kind = traffic_of(bound.regions[step.subject].space, step.access);
        const Mask lanes = step.at.lanes & ~step.marked;
        if (!kind || lanes == 0) continue;
        Request& request = requests.emplace_back(Request{index, {step.at.line, *kind}, lanes});
        for (const u32 lane : Lanes{lanes}) request.offsets[lane] = trace.value(step, lane).offset;
    }
    return requests;
}

}  // namespace warplens
