#pragma once

#include "compiler/kernel_cache.h"
#include "launch/access_maps.h"

namespace warplens::testing {

/// Runs the PTX that a GPU would get, guards and all, in the emulator. The maps are those that the guards fill.
/// With `part_blocks`, it is launched in parts of so many, as under a watchdog.
AccessMaps run_guards_in_emulator(const BoundLaunch& inner, u32 part_blocks = 0);

}  // namespace warplens::testing
