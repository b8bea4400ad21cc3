#pragma once

#include "model/estimator.h"
#include "program/runtime/device_code.h"

namespace warplens {

/// Estimates a program's launches. A program may make thousands, so those that are alike share one estimate.
class LaunchTimes {
public:
    LaunchTimes(Launcher& launcher, model::GpuPtr gpu, std::stop_token stop)
        : launcher_(launcher), gpu_(std::move(gpu)), stop_(std::move(stop)) {}

    /// `spec` gives the launch as it was before it ran. Null for a kernel that cannot be estimated, such as a
    /// library's.
    model::EstimatePtr estimate(const ProgramKernel& kernel, const LaunchConfig& config,
                                const std::vector<SharedBytes>& arguments, u64 accessed_bytes,
                                const std::function<LaunchSpec()>& spec);

private:
    /// The block's shape, and the rough sizes of the grid, of the accesses and of each number among the arguments.
    using Likeness = std::vector<int>;
    struct Known {
        std::map<Likeness, model::EstimatePtr> estimates;
        bool compiles = true;
    };

    Launcher& launcher_;
    model::GpuPtr gpu_;
    std::stop_token stop_;
    std::map<const ProgramKernel*, Known> kernels_;
};

}  // namespace warplens
