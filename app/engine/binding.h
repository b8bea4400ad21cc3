#pragma once

#include <functional>

#include "ptx/kernel.h"

namespace warplens {

using InputSource = std::function<SharedBytes(const BufferSpec&)>;

/// Matches a scene's arguments to a kernel's parameters, and lays out its memory. Throws InputError.
Job bind(const ptx::Kernel& kernel, const Scene& scene, const InputSource& inputs);

}  // namespace warplens
