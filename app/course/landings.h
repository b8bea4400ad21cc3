#pragma once

#include "lab/lab.h"

namespace warplens {

struct Landing {
    u32 sm = 0;
    double start = 0;  ///< In microseconds from the first block's start.
    double end = 0;
    u32 slot = 0;  ///< Tells apart the blocks that share an SM at one time.
};

/// Where and when each block ran.
struct Landings {
    std::vector<Landing> blocks;
    Occupancy occupancy;
    u32 multiprocessors = 0;
    u32 slots = 1;
    double end = 0;
    bool is_real = false;
    std::string origin;
};

/// This GPU, or with none the one that the recordings come from.
const gpu::Device& device_to_describe(const Engine& engine);

/// For a kernel that notes its block's SM and clock in the buffers `sm`, `began` and `ended`. A GPU runs it untouched.
/// Otherwise blocks take as long as in the emulator, and are dealt to free places on a model of a GPU.
/// Absent when the kernel lacks those buffers, or the launch is refused.
std::optional<Landings> find_landings(Lab& lab, const Scene& scene, const std::stop_token& stop = {});

}  // namespace warplens
