#pragma once

#include <stop_token>

#include "base/cache.h"
#include "compiler/kernel_cache.h"
#include "launch/run_result.h"

namespace warplens {

/// Runs the learner's own references in the emulator, on the memory that a launch started with, and keeps their latest
/// results, which a slider of the launch does not change. Threads may share it.
class OwnReferences {
public:
    explicit OwnReferences(KernelCache& kernels) : kernels_(kernels) {}

    /// Throws InputError if the reference does not compile for the emulator.
    KernelPtr compiled(const LaunchSpec& spec);

    /// Completes the report of a checked launch that has such a reference.
    void compare(RunResult& result, const std::stop_token& stop);

private:
    static constexpr u64 results_kept = 8;

    /// The reference, the bytes of the arguments, the arrays, and the launch.
    using Inputs = std::tuple<KernelPtr, std::vector<u8>, std::vector<std::pair<SharedBytes, Shape>>, LaunchConfig>;

    /// The values that the reference gets for its unsure numbers, by the kernel's place.
    using Numbers = std::map<size_t, i64>;

    std::shared_ptr<const RunResult> run(const BoundLaunch& bound, const Numbers& numbers, const LaunchConfig& launch,
                                         const std::stop_token& stop);
    std::shared_ptr<const RunResult> best_run(const RunResult& result, const Numbers& numbers,
                                              const std::stop_token& stop);

    KernelCache& kernels_;
    Cache<Inputs, RunResult> results_{results_kept};
};

}  // namespace warplens
