#pragma once

#include "timing/gpu/stopwatch.h"

namespace warplens::gpu {

/// Runs the kernels of kernels/support/calibration.cu, on one buffer of zeros.
class Bench {
public:
    /// The operations in each round of a kernel that repeats one.
    static constexpr u32 unrolled = 32;

    struct Run {
        std::string kernel;
        u32 blocks = 1;
        u32 threads = warp_size;
        u32 rounds = 0;
        u32 mask = 0;
        u32 step = 0;
        u32 shared_bytes = 0;
        CacheState cache = CacheState::warm;
    };

    Bench(const Device& device, Stopwatch& watch);

    [[nodiscard]] u32* data() const { return static_cast<u32*>(data_.get()); }
    /// The buffer's size: a power of two, and several times that of L2.
    [[nodiscard]] u32 words() const { return words_; }

    double seconds(Run run);
    /// What each round adds, which leaves out the launch and all else that a kernel does once.
    double seconds_a_round(const Run& run);
    /// The words that a kernel has left in the buffer, which are then zeros again.
    std::vector<u32> take(u32 first, u32 count);

private:
    const Device& device_;
    Stopwatch& watch_;
    std::string ptx_;
    std::map<std::string, LoadedKernel> kernels_;
    CudaBuffer data_;
    u32 words_;
};

}  // namespace warplens::gpu
