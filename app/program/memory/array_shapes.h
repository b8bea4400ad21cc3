#pragma once

#include "compiler/ptx/kernel.h"
#include "program/memory/program_memory.h"

namespace warplens {

/// cudaMalloc gives only bytes. This gives the allocations that a launch's parameters point into the types of those
/// parameters, and rows if a two-dimensional launch indexes them as matrices.
void shape_arrays(ProgramMemory& memory, const ptx::Kernel& kernel, const std::vector<SharedBytes>& arguments,
                  const LaunchConfig& launch, bool is_drawn);

/// A parameter's value, or for a vector type that of its first channel.
u64 value_of(const Parameter& parameter, const std::vector<SharedBytes>& arguments);

}  // namespace warplens
