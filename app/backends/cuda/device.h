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
    u64 shared_reserved = 0;      ///< What CUDA itself takes of each block's shared memory.
    std::string driver_supports;  ///< The newest CUDA version that the driver runs.

    Message lack;    ///< Why there is no usable GPU; empty when there is one.
    Message remedy;  ///< What to do about that.

    [[nodiscard]] bool usable() const { return lack.empty(); }
};

/// CUDA's first device. Never throws: having none is normal.
Device find_device();
/// Why CUDA 13 cannot use that driver or compute capability, and what to do. Both are empty when it can.
std::pair<Message, Message> lack_of(int driver_version, int major, int minor);
/// The names of all the GPUs that CUDA sees.
std::vector<std::string> device_names();

/// Runs guarded kernels on CUDA's first device. Throws GpuError.
std::unique_ptr<Backend> make_backend();

/// Call after a GpuError. Running out of memory passes, but some errors leave CUDA unusable until the process ends.
bool is_context_lost();

/// How many blocks of a kernel fit on one SM, by CUDA's occupancy calculator. The device need not be present.
Occupancy occupancy_of(const Device& device, u32 block_threads, u32 registers, u64 shared_bytes);

}  // namespace warplens::gpu
