#pragma once

#include "backends/backend.h"
#include "backends/cancellable_mutex.h"
#include "backends/cuda/device.h"
#include "backends/own_references.h"
#include "compiler/kernel_cache.h"
#include "launch/run_result.h"

namespace warplens {

enum class BackendChoice : u8 { automatic, gpu, emulator };

/// Whether a reference kernel asks for the size of the launch that it is compared with.
bool follows_launch(const Code& reference);

/// Takes a LaunchSpec to a RunResult: it compiles and binds, and runs on the GPU where it can and on the emulator
/// otherwise. Threads may share it. Everything here throws InputError for what cannot be run, and Cancelled.
///
///     Launcher launcher(BackendChoice::automatic);
///     const RunResult result = launcher.run(spec);
class Launcher {
public:
    /// Throws InputError when `choice` insists on a GPU that is not there.
    explicit Launcher(BackendChoice choice);
    /// Takes the machine's GPU to be as `device` says.
    explicit Launcher(gpu::Device device) : choice_(BackendChoice::automatic), device_(std::move(device)) {}

    /// False for a command that only reports. The emulator then records no readers of inputs, and no threads.
    void set_drawn(bool is_drawn) { is_drawn_ = is_drawn; }

    KernelCache& kernels() { return kernels_; }
    OwnReferences& own_references() { return own_references_; }

    /// With memory of its own.
    LaunchPtr bind(const LaunchSpec& spec, Build build = Build::traced);
    /// With the allocations of `memory`, to which it adds the spec's new buffers.
    LaunchPtr bind(const LaunchSpec& spec, DeviceMemory& memory, Build build = Build::traced);

    RunResult run(const LaunchPtr& launch, const RunControl& control = {});
    RunResult run(const LaunchSpec& spec, const RunControl& control = {}) { return run(bind(spec), control); }
    /// Runs the blocks in order in the emulator, for one observer of the caller's own.
    static void observe(const BoundLaunch& bound, Observer& observer, const std::stop_token& stop);

    /// What the launch's reference kernel leaves in a buffer. Empty if it has none of that name.
    Bytes reference_values(const BoundLaunch& bound, const std::string& buffer, const std::stop_token& stop);

    [[nodiscard]] const gpu::Device& device() const { return device_; }
    [[nodiscard]] bool has_gpu() const { return device_.usable() && !gpu_lost_; }
    /// Why has_gpu() is false.
    [[nodiscard]] Message gpu_lack() const;
    [[nodiscard]] Message why_emulated(const RunResult& result) const {
        return has_gpu() ? result.why_emulated : gpu_lack();
    }
    /// Runs `work` while no launch is on the GPU. A GpuError comes back as its message, and empty means success.
    Message with_gpu(const std::function<void()>& work, const std::stop_token& stop);

    /// For the runs that a user waits for to report to.
    Progress& progress() { return progress_; }
    [[nodiscard]] const Progress& progress() const { return progress_; }
    /// How many runs, checks and other pieces of GPU work have been started.
    [[nodiscard]] u64 runs() const { return runs_; }

private:
    static constexpr u64 input_bytes_kept = u64{640} << 20;
    static constexpr u64 kernels_vetted = 16;

    RunResult check(const LaunchPtr& launch, RunControl control);
    /// False when the GPU failed, and the emulator must step in.
    bool run_on_gpu(RunResult& result, const RunControl& control);

    BackendChoice choice_;
    bool is_drawn_ = true;
    gpu::Device device_;
    KernelCache kernels_;
    OwnReferences own_references_{kernels_};
    Cache<BufferSpec, Bytes> inputs_{input_bytes_kept};
    Cache<KernelPtr, bool> vetted_{kernels_vetted};  ///< Kernels whose instructions are all known.

    std::unique_ptr<Backend> gpu_;  ///< Made at its first use, and again after a failure.
    /// Keeps a launch from starting in the middle of a measurement. A launch that holds it may be waiting for the
    /// window's thread, and that thread for another worker to end, so a worker must be able to give up waiting for it.
    CancellableMutex gpu_mutex_;
    std::atomic<bool> gpu_lost_ = false;
    Progress progress_;
    std::atomic<u64> runs_ = 0;
};

}  // namespace warplens
