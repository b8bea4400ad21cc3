#pragma once

#include "core/access_maps.h"

namespace warplens {

/// Why a launch has left elements of a buffer unwritten, or run past its end, as far as its writers show. Empty when
/// they fit no known mistake, and when the maps are not on the host.
Message advice_on_holes(const BoundLaunch& bound, const AccessMaps& maps, size_t buffer);
Message advice_on_overrun(const BoundLaunch& bound, const AccessMaps& maps, const BadAccesses& bad);

}  // namespace warplens
