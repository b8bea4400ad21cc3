#pragma once

#include "engine/emulation.h"

namespace warplens {

/// Runs the launch's blocks on several cores, under screens that let only plainly independent, faultless blocks
/// through. Absent when they do not: the exact run must then decide. When present, it equals what the exact run would
/// give.
///
/// Without `checks` the verdict is empty. With them it holds the traffic and the barrier findings.
std::optional<Checked> quick_run(const Prepared& prepared, bool checks, const Control& control);

}  // namespace warplens
