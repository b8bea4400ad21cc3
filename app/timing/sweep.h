#pragma once

#include "timing/profiler.h"

namespace warplens {

/// One launch of a sweep, and its times.

struct SweepPoint {
    u64 x = 0;         ///< Threads a block, blockDim.x, blocks, or elements.
    u64 y = 1;         ///< blockDim.y.
    LaunchSpec spec;   ///< What is timed.
    LaunchSpec probe;  ///< The same kernel and block, at a size that the emulator checks quickly.

    Timing timing;
    Message fault;  ///< Why its time does not count: it is faulty, or gives other results.

    [[nodiscard]] bool counts() const { return fault.empty() && (timing.gpu || timing.estimate); }
    /// These are for a point that counts. Each is measured if it can be.
    [[nodiscard]] Seconds time() const {
        return {timing.gpu ? timing.gpu->kernel.median : timing.estimate->seconds, !timing.gpu};
    }
    [[nodiscard]] double seconds() const { return time().value; }
    [[nodiscard]] Seconds with_copies() const;
    [[nodiscard]] double gigabytes_per_second() const;
    /// Of a copy on that GPU, in GB/s.
    [[nodiscard]] double copy_bandwidth() const {
        return timing.gpu ? timing.gpu->copy_bandwidth : timing.estimate->gpu->copy_bytes() / 1e9;
    }
    [[nodiscard]] const gpu::Occupancy& occupancy() const {
        return timing.gpu ? timing.gpu->occupancy : timing.estimate->occupancy;
    }
};

/// One kernel timed over a range of launches. session/sweep_plan.h chooses them.
struct Sweep {
    SweepKind kind = SweepKind::block;
    TimingRequest request;
    Message title;  ///< The kernel, and what stays fixed.
    std::optional<LaunchSpec>
        first;  ///< For the learner's own kernel, the launch whose results the others must repeat.
    std::vector<SweepPoint> points;
    bool only_estimates = false;  ///< Even where there is a GPU, or a recording.
    size_t done = 0;
    std::string device;
    Message recorded_on;  ///< Empty unless its times were recorded.
    bool is_estimated = false;

    /// "measured on the NVIDIA H100", "recorded on ..." or "estimated for ...".
    [[nodiscard]] Message origin() const;
};

/// Times each point, and calls `on_progress` as it goes. With no GPU the times are the recorded ones if all are there,
/// and otherwise estimates. Throws InputError if the learner's own launch is faulty, and Cancelled.
void run_sweep(Profiler& profiler, Sweep& sweep, const std::function<void(const Sweep&)>& on_progress = {},
               const std::stop_token& stop = {});

}  // namespace warplens
