#pragma once

#include "model/gpu.h"
#include "model/sample/counts.h"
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

/// A change that the model expects to make a launch much quicker. It is no finding.
struct Advice {
    std::string_view kind;  ///< docs/timing.md lists them.
    int line = 0;           ///< 0 for advice on the launch.
    Message title;
    Message message;
    Message fix;
    double seconds = 0;  ///< The estimate with that change.
};

/// Advice must promise a launch that is so many times as fast.
constexpr double least_gain = 1.3;

struct Copy {
    u64 bytes = 0;
    double seconds = 0;
};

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

    Counts counts;
    double footprint_bytes = 0;  ///< Of global memory: those read, plus those written.
    Unit busiest_unit = Unit::issue_only;
    Activity longest_wait = Activity::computes;  ///< What the warps would spend most time on with none in their way.
    LaunchConfig launch;
    Copy copy_in;  ///< Of the launch's buffers, from and to pageable memory.
    Copy copy_out;
    std::vector<Advice> advice;  ///< On the code, with the greatest gain first.

    [[nodiscard]] double seconds_of(Limit kind) const { return limits[static_cast<size_t>(kind)]; }
};

using EstimatePtr = std::shared_ptr<const Estimate>;

}  // namespace warplens::model
