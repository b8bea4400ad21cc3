#pragma once

#include "core/access_maps.h"
#include "core/finding.h"

namespace warplens {

/// The findings that follow from the access maps alone, whichever back end made them.
std::vector<Finding> findings_of(const BoundLaunch& bound, const AccessMaps& maps);

/// Compares the elements that the launch wrote in its output with those of the reference.
std::optional<Finding> compare_with_reference(const BoundLaunch& bound, const AccessMaps& maps, const Bytes& expected);

}  // namespace warplens
