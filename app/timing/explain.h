#pragma once

#include "timing/sweep.h"

/// Says what times mean. Why a launch takes its time is for the model to say.
namespace warplens {

/// "50% occupancy: 32 of an SM's 64 warps, limited by ...".
std::string describe(const gpu::Occupancy& occupancy);
std::string describe(ResultCheck result);
std::string describe(CacheState cache);

/// What a kernel takes of an SM, and so how much of it fits, a sentence each.
std::vector<std::string> facts_of(const gpu::Occupancy& occupancy);
/// Bandwidth, resources, the host timer and the method, a sentence each.
std::vector<std::string> facts_of(const GpuTimes& times, CacheState cache);

/// "256 threads a block", "4,096 blocks".
std::string name_of(const Sweep& sweep, const SweepPoint& point);
/// What holds a launch back, or why it has no time.
std::string explain(const SweepPoint& point);

/// Null until a point counts.
const SweepPoint* fastest(const Sweep& sweep);

/// The size from which the GPU stays ahead of the CPU's loop on one core, or on all, by interpolation.
/// Absent when it is behind at the largest size.
std::optional<double> gpu_wins_from(const Sweep& sweep, bool with_copies, bool all_cores);

/// The sweep's answer, in a sentence or two.
std::string conclusion(const Sweep& sweep);

}  // namespace warplens
