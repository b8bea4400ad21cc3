#pragma once

#include "engine/plan.h"
#include "lab/lab.h"

namespace warplens {

/// One launch's times here, and with no GPU those that were recorded for that very launch.
struct TimedLaunch {
    Scene scene;
    std::string line;  ///< "add<<<3, 8>>>(a, b, c, 21)".
    Timing timing;
    std::optional<GpuTimes> recorded;
    std::string recorded_on;

    [[nodiscard]] const std::optional<GpuTimes>& gpu() const { return timing.gpu ? timing.gpu : recorded; }
};

/// `verdict` is the one on the plan's own launch, and `scene` is that launch or a larger one.
TimedLaunch time_launch(Lab& lab, const Scene& scene, const Verdict& verdict, const TimingRequest& request,
                        const std::stop_token& stop = {});

}  // namespace warplens
