#pragma once

#include "model/gpu.h"
#include "model/sm/timeline.h"

namespace warplens::model {

/// What a launch's time can go to.
enum class Limit : u8 { launch, block_starts, latency, dram, l2, l1, arithmetic, atomics };

constexpr EnumNames<Limit, 8> limit_ids{{{Limit::launch, "launch"},
                                         {Limit::block_starts, "block-starts"},
                                         {Limit::latency, "latency"},
                                         {Limit::dram, "dram"},
                                         {Limit::l2, "l2"},
                                         {Limit::l1, "l1"},
                                         {Limit::arithmetic, "arithmetic"},
                                         {Limit::atomics, "atomics"}}};

struct Estimate {
    GpuPtr gpu;
    double seconds = 0;
    Limit limit = Limit::launch;
    std::array<double, limit_ids.size()> limits{};  ///< The seconds that each would take alone. `limit` has the most.
    gpu::Occupancy occupancy;
    u32 resident_warps = 0;  ///< On the busiest SM. A small grid gives it fewer than it has room for.
    u32 busy_sms = 0;
    std::map<int, double> lines;  ///< Each source line's share of the time.
    Timeline timeline;
    std::vector<std::string> region_names;  ///< For the timeline's spans.

    double flops = 0;
    bool is_mostly_double = false;
    double footprint_bytes = 0;  ///< Of global memory: those read, plus those written.

    [[nodiscard]] double seconds_of(Limit kind) const { return limits[static_cast<size_t>(kind)]; }
};

}  // namespace warplens::model
