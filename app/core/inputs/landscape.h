#pragma once

#include "core/launch_spec.h"

namespace warplens {

/// Mountains over a lake at dusk: dark enough to brighten, with a sun that saturates.
Image paint_landscape(u32 width, u32 height);

}  // namespace warplens
