#pragma once

/// Sensible stand-ins for what a program leaves open.
#include "backends/launcher.h"

namespace warplens {

/// How many dimensions of threadIdx and blockIdx the kernel uses.
u32 dimensions_used(const ptx::Kernel& kernel);
Dim3 guess_block(const ptx::Kernel& kernel);
std::string guess_number(const Parameter& parameter, const LaunchConfig& launch, u32 dimensions);
/// A grid that covers the launch's numbers, or its largest buffer.
Dim3 guess_grid(const LaunchSpec& spec, u32 dimensions);

/// Makes a flat buffer a matrix or an image, if the launch's numbers multiply up to its size.
void guess_shape(const std::string& name, BufferSpec& buffer, const LaunchSpec& spec, u32 dimensions);

/// Tries the first blocks of the launch, and changes guessed sizes and fills until they cause as few errors as can be.
void refine_guesses(LaunchSpec& spec, const std::set<std::string>& sizes, const std::set<std::string>& fills,
                    Launcher& launcher, const std::stop_token& stop);

/// The variable that seems to hold a thread's index, or in two dimensions its column and its row. Empty when the code
/// does not show that.
std::vector<std::string> guess_position(const Code& code, const ptx::Kernel& kernel);

}  // namespace warplens
