#pragma once

#include "launch/run_result.h"

namespace warplens {

/// The share by which a value of that type may differ from the reference's: floats that are summed in another order do.
double tolerance_of(const LaunchSpec& spec, Scalar type);

/// Compares the elements that the launch wrote in its output with those of the reference, and reports any that differ.
void compare_with_reference(RunResult& result, Bytes expected);

}  // namespace warplens
