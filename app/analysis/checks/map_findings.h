#pragma once

#include "core/access_maps.h"
#include "core/finding.h"
#include "core/run_result.h"

namespace warplens {

/// The findings that follow from the access maps alone, whichever back end made them.
std::vector<Finding> findings_of(const BoundLaunch& bound, const AccessMaps& maps);

/// Compares the elements that the launch wrote in its output with those of the reference, and reports any that differ.
void compare_with_reference(RunResult& result, Bytes expected);

}  // namespace warplens
