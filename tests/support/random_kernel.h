#pragma once

#include "launch/launch_spec.h"

namespace warplens::testing {

/// A kernel of integer arithmetic, branches, loops, shared memory and barriers, with a launch to suit. It has no race
/// and nothing undefined, so every back end must give the same. A seed gives the same kernel everywhere.
LaunchSpec random_kernel(u32 seed);

}  // namespace warplens::testing
