#pragma once

#include "engine/workshop.h"
#include "model/result.h"

namespace warplens::testing {

/// Runs the PTX that a GPU would get, guards and all, in the emulator. The planes are those that the guards fill.
Picture run_guards_in_emulator(const Prepared& prepared);

}  // namespace warplens::testing
