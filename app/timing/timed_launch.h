#pragma once

#include "timing/profiler.h"

namespace warplens {

/// One launch's times here, and with no GPU those that were recorded for that very launch.
struct TimedLaunch {
    LaunchSpec spec;
    std::string line;  ///< "add<<<3, 8>>>(a, b, c, 21)".
    Timing timing;
    std::optional<GpuTimes> recorded;
    Message recorded_on;

    [[nodiscard]] const std::optional<GpuTimes>& gpu() const { return timing.gpu ? timing.gpu : recorded; }
};

/// `report` is the one on the launch as it was checked, and `spec` is that launch or a larger one.
TimedLaunch time_launch(Profiler& profiler, const LaunchSpec& spec, const CheckReport& report,
                        const TimingRequest& request, const std::stop_token& stop = {});

}  // namespace warplens
