#pragma once

#include "backends/launcher.h"
#include "program/script/host_script.h"

namespace warplens {

/// Runs a script in the model of CUDA's runtime, and then with real calls where there is a GPU and they are safe.
/// `spec` is the lesson's own launch of the kernel. Throws InputError and Cancelled.
ProgramTrace run_host_script(Launcher& launcher, const HostScript& script, const LaunchSpec& spec,
                             const std::stop_token& stop = {});

/// Models the calls up to the one that fills the input, which is all that a question may show.
ProgramTrace model_until_filled(Launcher& launcher, const HostScript& script, const LaunchSpec& spec);

}  // namespace warplens
