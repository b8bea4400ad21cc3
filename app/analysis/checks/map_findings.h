#pragma once

#include "core/finding.h"
#include "launch/access_maps.h"

namespace warplens {

/// The findings that follow from the access maps alone, whichever back end made them.
std::vector<Finding> findings_of(const BoundLaunch& bound, const AccessMaps& maps);

}  // namespace warplens
