#pragma once

#include "compiler/nvrtc/nvrtc.h"
#include "launch/launch_spec.h"

namespace warplens::testing {

/// What ptxas says against the launch's guarded PTX. Empty when it assembles, within 64 registers.
std::string assembly_errors(const LaunchSpec& spec);

}  // namespace warplens::testing
