#pragma once

#include <atomic>
#include <stop_token>

#include "core/access_maps.h"

namespace warplens {

/// Device memory that someone else owns, for a launch to write its maps into: in the window, OpenGL's buffers.
class MapTarget {
public:
    virtual ~MapTarget() = default;

    /// One device pointer for each size, or none when the maps must go through the host after all. May block.
    virtual std::vector<void*> map_memory(const std::vector<u64>& sizes, std::stop_token stop) = 0;
};

/// How one run is stopped, watched and carried out. None of it changes the results.
struct RunControl {
    std::stop_token stop;
    std::atomic<double>* progress = nullptr;  ///< The emulator keeps the share of blocks that are done here.
    MapTarget* target = nullptr;              ///< For a GPU.
    u32 cores = 0;                            ///< For the emulator; 0 for as many as help.
    bool serial_only = false;                 ///< Skips the emulator's parallel run, to compare with it.

    void set_progress(double share) const {
        if (progress != nullptr) progress->store(share, std::memory_order_relaxed);
    }
};

/// A CUDA call failed.
struct GpuError : SystemError {
    using SystemError::SystemError;
};

/// Something that runs kernels: the emulator, or a GPU. For a kernel without races, both give the same maps.
class Backend {
public:
    virtual ~Backend() = default;

    /// An access out of bounds is noted and dropped, and an endless loop is stopped. Throws Cancelled when asked to
    /// stop, InputError for a launch over this back end's limits, and GpuError.
    virtual AccessMaps run(const BoundLaunch& bound, const RunControl& control) = 0;
};

}  // namespace warplens
