#pragma once

#include "program/runtime/options.h"
#include "timing/profiler.h"

namespace warplens {

/// The optimised form of a program's launch. Absent if it prints, or needs addresses that only guards can follow.
std::optional<BoundLaunch> bind_unguarded(Launcher& launcher, const LaunchSpec& spec);

/// Measures the launches and copies of one run of a whole program. After some seconds of that it stops, and estimates
/// stand in for the rest.
class ProgramTimer final : public GpuTimer {
public:
    explicit ProgramTimer(Launcher& launcher) : profiler_(launcher) {}

    /// This timer, or null where there is no GPU.
    GpuTimer* if_usable() { return profiler_.launcher().has_gpu() ? this : nullptr; }

    std::optional<double> time_launch(const LaunchSpec& spec, const std::stop_token& stop) override;
    std::optional<double> time_copy(u64 bytes, bool to_host, bool is_pinned, const std::stop_token& stop) override;

private:
    std::optional<double> within_budget(const std::function<std::optional<double>()>& measure,
                                        const std::stop_token& stop);

    Profiler profiler_;
    TimingSeries series_;
    double seconds_spent_ = 0;
};

}  // namespace warplens
