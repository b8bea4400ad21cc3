#pragma once

#include "backends/backend.h"
#include "core/run_result.h"

namespace warplens::emulator {

/// Runs the launch's blocks on several cores, under prechecks that let only plainly independent, faultless blocks
/// through. Absent when they do not: the serial run must then decide. When present, it equals what that would give.
///
/// Without `checks` the report is empty. With them it holds the traffic and the barrier findings.
std::optional<RunResult> parallel_run(const BoundLaunch& bound, bool checks, const RunControl& control);

}  // namespace warplens::emulator
