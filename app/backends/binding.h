#pragma once

#include "compiler/kernel_cache.h"
#include "launch/bound_launch.h"

namespace warplens {

/// Makes a buffer's first contents, or finds them in a cache.
using InputSource = std::function<SharedBytes(const BufferSpec&)>;

/// Gives shared and local regions their places. Returns the bytes of static shared memory.
u64 lay_out_arenas(BoundLaunch& bound);

/// Matches the spec's arguments to the kernel's parameters. Each BufferSpec becomes a new allocation in `memory`, named
/// after its parameter. With `groups_elements`, a program's array that is too long for maps gets a record for each
/// few elements, since a GPU runs nothing without them. Throws InputError.
BoundLaunch bind_launch(const KernelPtr& kernel, const LaunchSpec& spec, DeviceMemory& memory,
                        const InputSource& inputs, bool groups_elements);

}  // namespace warplens
