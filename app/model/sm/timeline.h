#pragma once

#include <vector>

#include "base/basics.h"

namespace warplens::model {

enum class Activity : u8 {
    computes,  ///< It issues instructions, or waits the few cycles for their results.
    waits_for_memory,
    waits_for_unit,  ///< Other warps are using the scheduler or the unit that it needs.
    waits_at_barrier,
};

/// What one warp does for a while. Times are in cycles.
struct Span {
    double start = 0;
    double end = 0;
    Activity activity = Activity::computes;
    u16 region = 0;  ///< That it waits for.

    int line = 0;
};

/// A short part of one SM's simulation.
struct Timeline {
    std::vector<std::vector<Span>> warps;  ///< By warp slot, for those that the launch uses.
    double start = 0;                      ///< Between these, every warp's spans are complete.
    double end = 0;
};

}  // namespace warplens::model
