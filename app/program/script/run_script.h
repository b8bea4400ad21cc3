#pragma once

#include "backends/launcher.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// Makes a script's calls in the model of CUDA's runtime. Launches run the kernel of `spec` in the emulator.
/// Throws InputError and Cancelled.
ProgramTrace model_calls(Launcher& launcher, const std::vector<HostCall>& calls, const LaunchSpec& spec,
                         const std::stop_token& stop);

/// The bytes of a launch's arguments: those of the lesson's own launch, except where the call gives others.
std::vector<Bytes> arguments_of(const HostCall& launch, const BoundLaunch& lesson_launch,
                                const std::function<u64(const std::string&)>& address_of);

}  // namespace warplens
