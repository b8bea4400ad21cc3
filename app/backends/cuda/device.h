#pragma once

#include "backends/backend.h"

namespace warplens::gpu {

enum class OccupancyLimit : u8 { blocks, warps, registers, shared_memory };

constexpr EnumNames<OccupancyLimit, 4> limit_names{{{OccupancyLimit::blocks, "blocks"},
                                                    {OccupancyLimit::warps, "warps"},
                                                    {OccupancyLimit::registers, "registers"},
                                                    {OccupancyLimit::shared_memory, "shared-memory"}}};

/// What a kernel needs, and so how much of it fits on one SM at a time.
struct Occupancy {
    u32 registers = 0;
    u64 shared_bytes = 0;
    u32 blocks = 0;
    u32 warps = 0;
    u32 most_warps = 1;
    u32 multiprocessors = 0;
    OccupancyLimit limit = OccupancyLimit::blocks;

    [[nodiscard]] double share() const { return static_cast<double>(warps) / most_warps; }
};

/// All that warplens asks a GPU and its driver. Tests give it other values, to stand for other machines.
struct Device {
    std::string name;
    int major = 0;
    int minor = 0;
    u32 multiprocessors = 0;
    u64 memory_bytes = 0;
    u64 l2_bytes = 0;
    u32 threads_an_sm = 0;
    u32 blocks_an_sm = 0;
    u32 registers_an_sm = 0;
    u64 shared_an_sm = 0;
    u64 shared_reserved = 0;  ///< What CUDA itself takes of each block's shared memory.

    int ordinal = 0;         ///< CUDA's number for it.
    int driver_version = 0;  ///< The newest CUDA that the driver runs: 12020 for 12.2. 0 with no driver.
    u64 free_bytes = 0;      ///< When warplens started.
    /// Where the GPU drives a display, the system ends a kernel that runs for so long. 0 where nothing does.
    double watchdog_seconds = 0;
    bool shares_managed_memory = true;  ///< The host may touch it while a kernel runs. Under WSL2 that is a crash.
    bool reads_host_memory = false;     ///< A kernel can use malloc's memory, as on Linux with HMM.

    Message lack;    ///< Why there is no usable GPU; empty when there is one.
    Message remedy;  ///< What to do about that.

    [[nodiscard]] bool usable() const { return lack.empty(); }
    /// `driver_version` as "12.2".
    [[nodiscard]] std::string driver_supports() const;
    /// Whether the driver is new enough for the CUDA runtime that warplens is built with. Launches do not need that.
    [[nodiscard]] bool runs_runtime() const;
};

/// The machine's first usable GPU, which all later calls then go to. Never throws: having none is normal.
Device find_device();
/// The first of these that warplens can use. Failing that, the one nearest to being usable, with its lack and remedy.
Device best_of(std::vector<Device> devices);
/// The PTX, declared to be of a version that the device's driver reads.
std::string ptx_for(const Device& device, std::string ptx);
/// The names of all the GPUs that CUDA sees.
std::vector<std::string> device_names();

/// Runs guarded kernels on the device that `find_device` has chosen. Throws GpuError.
std::unique_ptr<Backend> make_backend(const Device& device);

/// Call after a GpuError. Running out of memory passes, but some errors leave CUDA unusable until the process ends.
bool is_context_lost();

/// How many blocks of a kernel fit on one SM, by CUDA's occupancy calculator. The device need not be present.
Occupancy occupancy_of(const Device& device, u32 block_threads, u32 registers, u64 shared_bytes,
                       u64 most_shared_bytes = default_shared_limit);

}  // namespace warplens::gpu
