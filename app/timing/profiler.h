#pragma once

#include "backends/launcher.h"
#include "timing/measurement.h"

namespace warplens {
namespace gpu {
class CudaBackend;
class UnguardedKernel;
class Stopwatch;
}  // namespace gpu

struct TimingRequest {
    std::string cpu_loop;  ///< May be empty.
    CacheState cache = CacheState::warm;
    bool kernel_only = false;  ///< Leaves out the copies, the host timer and the CPU's times.
};

/// What a series of launches of one kernel has in common: device memory, and the results that they must all give.
struct TimingSeries {
    TimingSeries();
    ~TimingSeries();

    std::unique_ptr<gpu::UnguardedKernel> kernel;
    KernelPtr compiled;  ///< What `kernel` was loaded from. A block's side may be a macro, and so change it.
    std::map<std::string, Argument> arguments;  ///< Those that `expected` belongs to.
    std::vector<Bytes> expected;
    bool from_cpu = false;
};

/// Times launches. Threads may share it. Throws Cancelled and InputError.
class Profiler {
public:
    explicit Profiler(Launcher& launcher);
    ~Profiler();

    Launcher& launcher() { return launcher_; }

    /// `report` is the emulator's on this kernel and block, perhaps at a smaller size.
    Timing time(const LaunchSpec& spec, const CheckReport& report, const TimingRequest& request,
                const std::stop_token& stop = {});
    Timing time(const LaunchSpec& spec, const CheckReport& report, const TimingRequest& request, TimingSeries& series,
                const std::stop_token& stop);

    /// Only inside Launcher::with_gpu.
    gpu::Stopwatch& stopwatch();

private:
    void time_on_gpu(const BoundLaunch& bound, const TimingRequest& request, TimingSeries& series, Timing& timing,
                     const std::stop_token& stop);

    Launcher& launcher_;
    std::unique_ptr<gpu::CudaBackend> guarded_;
    std::unique_ptr<gpu::Stopwatch> stopwatch_;
    double copy_bandwidth_ = 0;
};

}  // namespace warplens
