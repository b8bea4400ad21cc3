#pragma once

#include "engine/engine.h"

namespace warplens {
namespace gpu {
class Bench;
class Stopwatch;
}  // namespace gpu

struct TimingRequest {
    std::string cpu_loop;  ///< May be empty.
    CacheState cache = CacheState::warm;
    bool kernel_only = false;  ///< Leaves out the copies, the host timer and the CPU's times.
};

/// What a series of launches of one kernel has in common: device memory, and the results that they must all give.
struct Series {
    Series();
    ~Series();

    std::unique_ptr<gpu::Bench> bench;
    std::map<std::string, Argument> arguments;  ///< Those that `expected` belongs to.
    std::vector<Bytes> expected;
    bool from_cpu = false;
};

/// Times launches. Threads may share it.
class Lab {
public:
    explicit Lab(Engine& engine);
    ~Lab();

    Engine& engine() { return engine_; }

    /// `verdict` is the emulator's on this kernel and block, perhaps at a smaller size. Throws Cancelled and
    /// InputError.
    Timing time(const Scene& scene, const Verdict& verdict, const TimingRequest& request,
                const std::stop_token& stop = {});
    Timing time(const Scene& scene, const Verdict& verdict, const TimingRequest& request, Series& series,
                const std::stop_token& stop);

    /// Only inside Engine::with_gpu.
    gpu::Stopwatch& stopwatch();

private:
    void time_on_gpu(const Prepared& prepared, const TimingRequest& request, Series& series, Timing& timing,
                     const std::stop_token& stop);

    Engine& engine_;
    std::unique_ptr<gpu::Runner> runner_;
    std::unique_ptr<gpu::Stopwatch> stopwatch_;
    double copy_bandwidth_ = 0;
};

/// Why unguarded code must not run. Empty when it may.
std::string timing_obstacle(const Verdict& verdict);

}  // namespace warplens
