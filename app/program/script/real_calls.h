#pragma once

#include "core/bound_launch.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// Makes the calls of a modelled run on the GPU, and puts what they gave in place of the model's errors, times, values
/// and output. The model must have found them safe. Call it inside Launcher::with_gpu. Throws GpuError.
ProgramTrace with_real_calls(ProgramTrace modelled, const BoundLaunch& optimised);

}  // namespace warplens
