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

    /// A launch with wrong results has no time worth comparing.
    [[nodiscard]] bool counts() const { return timing.gpu && timing.gpu->result != ResultCheck::wrong; }
    [[nodiscard]] double seconds() const { return timing.gpu->kernel.median; }
};

/// One kernel timed over a range of launches. session/sweep_plan.h chooses them.
struct Sweep {
    SweepKind kind = SweepKind::block;
    TimingRequest request;
    Message title;  ///< The kernel, and what stays fixed.
    std::optional<LaunchSpec>
        first;  ///< For the learner's own kernel, the launch whose results the others must repeat.
    std::vector<SweepPoint> points;
    size_t done = 0;
    std::string device;
    Message recorded_on;  ///< Empty for times measured here.
};

/// Times each point, and calls `on_progress` after each. With no GPU it takes the times from the recordings, and throws
/// InputError if they are not there. Throws Cancelled.
void run_sweep(Profiler& profiler, Sweep& sweep, const std::function<void(const Sweep&)>& on_progress = {},
               const std::stop_token& stop = {});

}  // namespace warplens
