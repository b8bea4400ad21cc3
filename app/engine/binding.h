#pragma once

#include <functional>

#include "ptx/kernel.h"

namespace warplens {

using InputSource = std::function<SharedBytes(const BufferSpec&)>;

/// Gives shared and local regions their places. Returns the bytes of static shared memory.
u64 lay_out_arenas(Job& job);

/// Matches a scene's arguments to a kernel's parameters, and lays out its memory. Throws InputError.
/// A job that is `drawn` needs maps, and so has lower limits.
Job bind(const ptx::Kernel& kernel, const Scene& scene, const InputSource& inputs, bool drawn);

}  // namespace warplens
