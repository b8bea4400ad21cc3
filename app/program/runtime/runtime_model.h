#pragma once

#include "backends/launcher.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// Works out what CUDA's runtime would do with these calls. Launches run the kernel of `spec` in the emulator, and
/// times come from round figures. Throws InputError and Cancelled.
ProgramTrace model_calls(Launcher& launcher, const std::vector<HostCall>& calls, const LaunchSpec& spec,
                         const std::stop_token& stop);

}  // namespace warplens
