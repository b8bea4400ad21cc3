#pragma once

#include "core/bound_launch.h"
#include "timing/measurement.h"

namespace warplens {

/// Times the native loop that a lesson names, on so many cores, with the launch's data.
/// Absent when there is no such loop, or the launch's buffers are smaller than its numbers say.
std::optional<Measurement> time_cpu_loop(const std::string& name, const BoundLaunch& bound, u32 cores,
                                         const std::stop_token& stop);

/// The output of one run of that loop, done in so many parts; empty when it cannot run.
Bytes run_cpu_loop(const std::string& name, const BoundLaunch& bound, u32 parts = 1);

}  // namespace warplens
