#pragma once

#include <stop_token>

#include "backends/progress.h"
#include "launch/access_maps.h"

namespace warplens {

/// Device memory that someone else owns, for a launch to write its maps into: in the window, OpenGL's buffers.
class MapTarget {
public:
    virtual ~MapTarget() = default;

    /// One device pointer for each size, or none if it cannot share its memory. The maps are then RemoteMaps. May
    /// block.
    virtual std::vector<void*> map_memory(const std::vector<u64>& sizes, std::stop_token stop) = 0;
};

/// Which blocks get the checks. The others have their values computed and their bounds tested, and no more.
enum class Coverage : u8 {
    all,            ///< All, unless the launch is too large for maps. Then a sample.
    within_budget,  ///< All, unless that would take more than limits::checked_requests. Then a sample.
    sample,
    none,
};

/// What a run is for.
enum class Goal : u8 {
    maps_and_checks,
    maps,    ///< As soon as possible, with the findings that they show.
    checks,  ///< With the emulator's own maps. No GPU is used.
};

/// What one run is to do, and how it is stopped and watched.
struct RunControl {
    Goal goal = Goal::maps_and_checks;
    Coverage coverage = Coverage::all;
    u64 first_blocks = 0;  ///< Unless it is 0, Goal::checks runs only so many blocks, and the last.
    std::stop_token stop;
    Progress* progress = nullptr;  ///< For the emulator.
    MapTarget* target = nullptr;   ///< For a GPU.
    bool is_drawn = true;          ///< Otherwise the emulator leaves out the records that only pictures need.
    u32 cores = 0;                 ///< For the emulator; 0 for as many as help.
    bool serial_only = false;      ///< The emulator takes no shortcut, to compare with those.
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
    /// stop, InputError for an instruction that it lacks, and GpuError.
    virtual AccessMaps run(const BoundLaunch& bound, const RunControl& control) = 0;
};

}  // namespace warplens
