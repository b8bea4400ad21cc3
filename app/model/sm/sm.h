#pragma once

#include "model/sm/memory_system.h"
#include "model/sm/timeline.h"

namespace warplens::model {

/// What one SM made of some blocks. Times are in cycles, with skipped rounds counted in.
struct SmRun {
    double cycles = 0;
    std::vector<double> residences;  ///< For each block, how long it kept the next one out of its place.
    /// How long each of these was busy.
    double arithmetic = 0;
    double l1 = 0;
    double l2 = 0;
    double dram = 0;
    double atomics = 0;
    Unit busiest_unit = Unit::issue_only;  ///< Of those that `arithmetic` stands for.
    std::array<double, 4> activities{};    ///< The warps' time, by Activity.
    std::vector<double> lines;  ///< By source line, the warps' time. A wait counts for the line that is waited for.
    Timeline timeline;
};

/// Runs the blocks in that order, as many at once as fit.
SmRun simulate(const Setting& setting, std::span<const BlockTrace* const> blocks);

}  // namespace warplens::model
