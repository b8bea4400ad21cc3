#pragma once

#include "compiler/nvrtc/nvrtc.h"

namespace warplens {

/// The debug information has no place for a variable that nothing ever sets, so a finding could not name it. For each
/// one that `warnings` say is used before it is set, this takes its address where it is declared, which gives it one.
std::string add_unset_probes(std::string_view source, const std::vector<Diagnostic>& warnings);

}  // namespace warplens
