#pragma once

#include "program/launches/launch_runner.h"

namespace warplens {

/// How long a launch or a copy takes on the program's clock.
struct WorkTime {
    double seconds = 0;
    bool is_measured = false;
    model::EstimatePtr estimate;  ///< Null for a copy, and for a kernel that cannot be estimated, such as a library's.
};

/// Estimates a program's launches and copies, or measures them on a GPU. A program may make thousands, so those that
/// are alike share one time.
class LaunchTimes {
public:
    LaunchTimes(Launcher& launcher, const RuntimeOptions& options) : launcher_(launcher), options_(options) {}

    /// From now on the program can see the times.
    void start_timing() { is_timing_ = true; }

    WorkTime of_launch(const ProgramKernel& kernel, const LaunchOutcome& outcome);
    /// Between the host and the device.
    WorkTime of_copy(u64 bytes, bool to_host, bool is_pinned);

private:
    /// The block's shape, and the rough sizes of the grid, of the accesses and of each number among the arguments.
    using Likeness = std::vector<int>;
    struct Known {
        model::EstimatePtr estimate;
        std::optional<double> measured;
        bool was_timed = false;
    };

    [[nodiscard]] model::EstimatePtr estimate(const LaunchSpec& spec, bool wants_advice) const;

    Launcher& launcher_;
    const RuntimeOptions& options_;
    bool is_timing_ = false;
    std::map<const ProgramKernel*, std::map<Likeness, Known>> launches_;
    /// By the rough size, the direction and pinning: the measured time over the estimate.
    std::map<std::tuple<int, bool, bool>, std::optional<double>> copy_factors_;
};

}  // namespace warplens
