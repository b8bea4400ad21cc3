#pragma once

#include "compiler/nvrtc/nvrtc.h"
#include "compiler/ptx/kernel.h"
#include "compiler/source/device_code.h"

/// Warnings for code that NVRTC and our stand-in headers take, and that nvcc would refuse.
namespace warplens {

/// The prelude marks such calls as deprecated, with a word for the reason. This puts the reason into a sentence.
std::vector<Diagnostic> with_refused_calls(const std::vector<Diagnostic>& warnings, const DeviceCode& device);

/// One for each const array or struct of the host's that the kernel reads from memory.
std::vector<Diagnostic> host_constants_read(const ptx::Kernel& kernel, const DeviceCode& device);

}  // namespace warplens
