#pragma once

#include "analysis/trace/trace_access.h"
#include "launch/run_result.h"

namespace warplens {

/// Questions about one warp of a trace. `warp` counts from the block's first.

/// The indices of the steps at which the warp, or some of its lanes, enters a source line.
std::vector<size_t> line_steps(const Trace& trace, u32 warp);

/// Of all the lines that the block's warps enter, the share of lanes that take part.
double share_of_busy_lanes(const Trace& trace);

/// The elements of a region that the warp touches in the first `steps` steps.
std::set<i64> elements_touched(const BoundLaunch& bound, const Trace& trace, size_t steps, u32 warp, u32 region,
                               bool with_dropped);

/// One access of a warp to global or shared memory, as the memory system sees it.
struct Request {
    size_t step = 0;
    TrafficKey key;
    Mask lanes = 0;  ///< Without those whose access was dropped.
    std::array<i64, warp_size> offsets{};
};

/// The warp's requests in the first `steps` steps, in order.
std::vector<Request> requests_of(const BoundLaunch& bound, const Trace& trace, size_t steps, u32 warp);

}  // namespace warplens
