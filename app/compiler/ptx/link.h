#pragma once

#include "compiler/ptx/debug_info.h"

namespace warplens::ptx {

/// Adds another file's functions and variables to a module, as nvlink does under -rdc=true.
void link_into(Module& module, DebugInfo& debug, Module other);

}  // namespace warplens::ptx
