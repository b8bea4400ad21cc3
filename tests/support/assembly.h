#pragma once

#include "compile/nvrtc.h"

namespace warplens::testing {

/// What ptxas says against the scene's guarded PTX. Empty when it assembles, within 64 registers.
std::string assembly_errors(const Scene& scene, Build build);

}  // namespace warplens::testing
