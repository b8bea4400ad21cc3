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
    float start = 0;
    float end = 0;
    Activity activity = Activity::computes;
    u16 region = 0;  ///< That it waits for.
    u32 block = 0;   ///< Counted as the SM gets them.
    int line = 0;
};

/// The start of one SM's simulation.
struct Timeline {
    std::vector<std::vector<Span>> warps;  ///< By warp slot, for those that the launch uses.
    double cycles = 0;                     ///< Up to which every warp's spans are complete.
};

}  // namespace warplens::model
