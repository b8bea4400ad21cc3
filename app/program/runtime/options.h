#pragma once

#include "launch/launch_spec.h"
#include "model/gpu.h"

namespace warplens {

/// A source file's device code as nvcc really builds it. Both are empty if that build was not made.
struct OptimisedModule {
    std::string ptx;
    std::string log;  ///< What ptxas said of each kernel.
};
/// In the order in which the program registers its modules.
using OptimisedModules = std::shared_ptr<const std::vector<OptimisedModule>>;

/// Measures a program's work on this machine's GPU. Each answer is absent where that cannot be done safely.
class GpuTimer {
public:
    virtual ~GpuTimer() = default;
    /// The launch has been checked, and is sound.
    virtual std::optional<double> time_launch(const LaunchSpec& spec, const std::stop_token& stop) = 0;
    virtual std::optional<double> time_copy(u64 bytes, bool to_host, bool is_pinned, const std::stop_token& stop) = 0;
};

struct RuntimeOptions {
    /// Gives the times, and with no GPU the device's properties.
    model::GpuPtr gpu = model::find_gpu("");
    /// Without this, only a kernel's first few launches are estimated, until the program uses a timer or an event.
    bool shows_times = false;
    GpuTimer* timer = nullptr;  ///< Used from then on too. Null with no GPU.
    OptimisedModules optimised;
    bool links_device_code = false;  ///< These two are as in ProgramSource.
    bool has_stream_per_thread = false;
    std::optional<u64> max_steps;
    Schedule schedule;
    bool is_script = false;   ///< A lesson's, whose launches run only on the emulator.
    bool checks_all = false;  ///< However long that takes.

    bool keeps_launches = false;      ///< With their data, to be opened later.
    std::optional<u64> memory_bytes;  ///< In place of the device's.
    std::stop_token stop;
};

}  // namespace warplens
