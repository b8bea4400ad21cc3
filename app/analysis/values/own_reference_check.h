#pragma once

#include <functional>

#include "launch/run_result.h"

namespace warplens {

/// What a launch leaves in one of its buffers when its sums and products are rounded far less.
using PreciseValues = std::function<Bytes(const BoundLaunch& bound, size_t buffer)>;

/// Compares a launch with the run of the learner's own reference on the same memory. Sets CheckReport::comparison and
/// `is_compared`, unless the reference has written no result, and reports the first buffer with wrong elements. Both
/// results need their used elements.
void compare_with_own_reference(RunResult& result, const RunResult& reference, const PreciseValues& precise);

}  // namespace warplens
