#pragma once

#include "backends/launcher.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// By the name that a script launches, that kernel with the lesson's arguments.
using ScriptKernels = std::map<std::string, LaunchPtr>;

/// A name stands for the kernel of `spec`, unless the file has several and one of them is so named. Throws InputError.
ScriptKernels bind_kernels(Launcher& launcher, const std::vector<HostCall>& calls, const LaunchSpec& spec, Build build);

/// Makes a script's calls in the model of CUDA's runtime. Launches run in the emulator.
/// Throws InputError and Cancelled.
ProgramTrace model_calls(Launcher& launcher, const std::vector<HostCall>& calls, const LaunchSpec& spec,
                         const model::GpuPtr& gpu, const std::stop_token& stop);

/// The bytes of a launch's arguments: those of the lesson's own launch, except where the call gives others.
std::vector<Bytes> arguments_of(const HostCall& launch, const BoundLaunch& lesson_launch,
                                const std::function<u64(const std::string&)>& address_of);

}  // namespace warplens
