#pragma once

#include "launch/run_result.h"
#include "session/resolve/resolved_launch.h"

namespace warplens {

/// Turns each error that may come of a guess into a warning that names the guess.
void qualify_findings(std::vector<Finding>& findings, const ResolvedLaunch& resolved, const BoundLaunch& bound);

/// What was guessed, and which of the program's launches went unchecked. Empty when neither.
Message caveat_of(const ResolvedLaunch& resolved);

}  // namespace warplens
