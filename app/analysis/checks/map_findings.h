#pragma once

#include "launch/access_maps.h"
#include "launch/run_result.h"

namespace warplens {

/// The findings that follow from the access maps alone, whichever back end made them.
std::vector<Finding> findings_of(const BoundLaunch& bound, const AccessMaps& maps);

}  // namespace warplens
