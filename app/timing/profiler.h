#pragma once

#include "backends/launcher.h"
#include "model/estimator.h"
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
    model::GpuPtr gpu;         ///< To estimate for. Null for measurements alone.
};

/// Whether two launches gave one buffer the same values. Floats may differ a little, as the order of a sum may.
bool agrees(Scalar type, const Bytes& got, const Bytes& wanted);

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

    /// Measures. `report` is the emulator's on this kernel and block, perhaps at a smaller size.
    Timing time(const LaunchSpec& spec, const CheckReport& report, const TimingRequest& request,
                const std::stop_token& stop = {});
    Timing time(const LaunchSpec& spec, const CheckReport& report, const TimingRequest& request, TimingSeries& series,
                const std::stop_token& stop);

    /// Only the times of the CPU's loop.
    void time_on_cpu(const LaunchSpec& spec, const TimingRequest& request, Timing& timing, const std::stop_token& stop);
    /// The estimate alone, or why there is none.
    Timing estimate(const LaunchSpec& spec, const TimingRequest& request, bool wants_advice,
                    const std::stop_token& stop);

    /// These two only inside Launcher::with_gpu.
    gpu::Stopwatch& stopwatch();
    /// Loads an optimised launch into the series, and tries it under guards. Returns why it must not run without them.
    Message prepare(const BoundLaunch& bound, TimingSeries& series, const std::stop_token& stop);

private:
    static constexpr u64 estimates_kept = 128;

    void time_on_gpu(const BoundLaunch& bound, const TimingRequest& request, TimingSeries& series, Timing& timing,
                     const std::stop_token& stop);

    Launcher& launcher_;
    std::unique_ptr<gpu::CudaBackend> guarded_;
    std::unique_ptr<gpu::Stopwatch> stopwatch_;
    double copy_bandwidth_ = 0;
    Cache<std::pair<LaunchSpec, model::Question>, model::Estimate> estimates_{estimates_kept};
};

}  // namespace warplens
