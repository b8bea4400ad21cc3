#pragma once

#include "timing/sweep.h"
#include "timing/timed_launch.h"

/// Says what times mean. Why a launch takes its time is for the model to say.
namespace warplens {

/// "50% occupancy: 32 of an SM's 64 warps, limited by ...".
std::string describe(const gpu::Occupancy& occupancy);
std::string describe(ResultCheck result);
std::string describe(CacheState cache);

/// What a kernel takes of an SM, and so how much of it fits, a sentence each.
std::vector<std::string> facts_of(const gpu::Occupancy& occupancy);
/// Speed, resources, the host timer and the method, a sentence each. `timing` gives the cache and the estimate.
std::vector<std::string> facts_of(const GpuTimes& times, const Timing& timing);

/// The most operations a second that the GPU can do, in the precision that the launch mostly uses.
double peak_operations(const model::Estimate& estimate);
/// "40 TFLOP/s, 60% of this GPU's peak". Empty where it comes nearer to the speed of a copy, or computes with integers.
Message arithmetic_reached(const model::EstimatePtr& estimate, double seconds);

/// Which takes longer, in one sentence for a beginner: the GPU or the CPU, or else the kernel or its copies.
Message plain_comparison(const TimedLaunch& timed);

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
