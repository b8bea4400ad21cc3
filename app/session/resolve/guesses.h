#pragma once

/// Sensible stand-ins for what a program leaves open.
#include "backends/launcher.h"

namespace warplens {

/// A small one, whose threads can all be seen, unless the data `is_large`.
Dim3 guess_block(const Code& code, const ptx::Kernel& kernel, bool is_large);
/// A size `is_awkward` if it does not fill the last block.
std::string guess_number(const Parameter& parameter, const LaunchConfig& launch, u32 dimensions, bool is_awkward);
/// What the launch's numbers, such as n or width and height, say that there are. Absent if none is named like a size.
std::optional<u64> elements_named(const LaunchSpec& spec, u32 dimensions);
/// The sizes that an array may have in such a launch: its numbers, and the products of two or three, in rising order.
std::vector<u64> likely_sizes(const LaunchSpec& spec);
/// A grid that covers the launch's numbers, or else the first of its buffers by name.
Dim3 guess_grid(const LaunchSpec& spec, const ptx::Kernel& kernel);

/// Makes a flat buffer a matrix or an image, if the kernel indexes it as one.
void guess_shape(const std::string& name, BufferSpec& buffer, const LaunchSpec& spec, const ptx::Kernel& kernel);

/// The variable that seems to hold a thread's index, or in two dimensions its column and its row. Empty when the code
/// does not show that.
std::vector<std::string> guess_position(const LaunchSpec& spec, const ptx::Kernel& kernel);

}  // namespace warplens
