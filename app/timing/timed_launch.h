#pragma once

#include "timing/profiler.h"

namespace warplens {

/// One of the launches, or host programs, whose times are compared.
struct ComparedTime {
    Message label;
    std::optional<Seconds> seconds;  ///< Absent when it has no time.
    Message origin;                  ///< Where the time comes from, or why there is none.
    model::EstimatePtr estimate;
};

/// One launch's times here, with no GPU those that were recorded for that very launch, and its estimate.
struct TimedLaunch {
    LaunchSpec spec;
    std::string line;  ///< "add<<<3, 8>>>(a, b, c, 21)".
    Timing timing;
    std::optional<GpuTimes> recorded;
    Message origin;                      ///< Of the GPU's times: this GPU's name, or where and when they were recorded.
    std::vector<ComparedTime> compared;  ///< Those of a step's rivals, and last this launch's.

    [[nodiscard]] const std::optional<GpuTimes>& gpu() const { return timing.gpu ? timing.gpu : recorded; }
    /// The kernel's time: a steady measurement if there is one, and otherwise the estimate.
    [[nodiscard]] std::optional<Seconds> kernel_time() const;
    /// Where that comes from, or why there is none.
    [[nodiscard]] Message kernel_origin() const;
};

/// What is known at once: the estimate, and the recorded times.
TimedLaunch estimate_timing(Profiler& profiler, const LaunchSpec& spec, const TimingRequest& request,
                            const std::stop_token& stop = {});

/// Adds what this machine can measure. `report` is the one on the launch as it was checked, and `spec` is that launch
/// or a larger one.
TimedLaunch time_launch(Profiler& profiler, const LaunchSpec& spec, const CheckReport& report,
                        const TimingRequest& request, const std::stop_token& stop = {});

}  // namespace warplens
