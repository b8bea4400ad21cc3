#pragma once

#include "compiler/nvrtc/nvrtc.h"

namespace warplens {

/// NVRTC works out `v > 3` by itself when nothing ever sets v, so that no run could see the mistake. For each variable
/// that `warnings` say is used before it is set, this takes its address where it is declared, which keeps it in memory.
std::string add_unset_probes(std::string_view source, const std::vector<Diagnostic>& warnings);

}  // namespace warplens
