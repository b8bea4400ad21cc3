#pragma once

#include "launch/access_maps.h"

namespace warplens {

/// Why a launch has left elements of a buffer unwritten, or run past its end, as far as its writers show. For
/// holes it is empty when they fit no known mistake.
Message advice_on_holes(const BoundLaunch& bound, const AccessMaps& maps, size_t buffer);
Message advice_on_overrun(const BoundLaunch& bound, const AccessMaps& maps, const BadAccesses& bad);

}  // namespace warplens
