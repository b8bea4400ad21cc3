#pragma once

#include <string>

#include "model/basics.h"

namespace warplens::gpu {

struct Device {
    std::string name;
    int major = 0;
    int minor = 0;
    u32 multiprocessors = 0;
    u64 memory_bytes = 0;
    std::string driver_supports;  ///< The newest CUDA version that the driver runs.

    std::string lack;    ///< Why there is no usable GPU; empty when there is one.
    std::string remedy;  ///< What to do about that.

    [[nodiscard]] bool usable() const { return lack.empty(); }
};

/// CUDA's first device. Never throws: having none is normal.
Device find_device();

}  // namespace warplens::gpu
