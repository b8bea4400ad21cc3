#pragma once

#include "model/sample/sample.h"

/// One SM is simulated, but DRAM and the atomics serve them all. This works out what the whole grid makes them cost.
namespace warplens::model {

/// For the sectors of one array that an SM touches for the first time.
struct DramCost {
    double misses = 0;   ///< The share that is not in L2. Other blocks, or the launch before, brought the rest.
    double seconds = 0;  ///< Of DRAM's time, for each burst read or sector written, hit or miss.
};

struct SharedCosts {
    std::vector<std::array<DramCost, 2>> dram;  ///< By region: for reads, and for writes.
    double footprint_bytes = 0;                 ///< Of global memory that the launch reads, plus those that it writes.
    double update_seconds = 0;                  ///< For each pass of an atomic, given how the grid's crowd together.
};

/// With `is_cold`, L2 holds none of the data when the launch starts.
SharedCosts shared_costs(const BoundLaunch& bound, const MachineCode& code, const Sample& sample, const Spread& spread,
                         const Gpu& gpu, bool is_cold);

}  // namespace warplens::model
