#pragma once

#include "timing/profiler.h"

namespace warplens {

struct ScheduledBlock {
    u32 sm = 0;
    double start = 0;  ///< In microseconds from the first block's start.
    double end = 0;
};

/// Where and when each block ran.
struct BlockSchedule {
    std::vector<ScheduledBlock> blocks;
    gpu::Occupancy occupancy;
    u32 multiprocessors = 0;
    bool is_real = false;
    Message origin;
};

/// This GPU, or with none the one that the recordings come from.
const gpu::Device& device_to_describe(const Launcher& launcher, const model::Gpu& chosen);

/// The buffers in which a kernel notes, for each block, its SM and the clock at its start and its end.
struct ScheduleBuffers {
    std::string sm;
    std::string start;
    std::string end;
};

/// A GPU runs the kernel untouched. Otherwise blocks take as long as in the emulator, and are dealt to free places on a
/// model of a GPU. Absent when the kernel lacks those buffers, or the launch is refused.
std::optional<BlockSchedule> find_block_schedule(Profiler& profiler, const LaunchSpec& spec,
                                                 const ScheduleBuffers& buffers, const model::Gpu& chosen,
                                                 const std::stop_token& stop = {});

/// "1,056 blocks on 132 SMs, which hold 4 each at a time: 2 waves."
Message summarise(const BlockSchedule& schedule);

}  // namespace warplens
