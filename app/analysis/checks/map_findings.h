#pragma once

#include "core/access_maps.h"
#include "core/finding.h"

namespace warplens {

/// The findings that follow from the access maps alone, whichever back end made them.
std::vector<Finding> findings_of(const BoundLaunch& bound, const AccessMaps& maps);

}  // namespace warplens
