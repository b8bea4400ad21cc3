#pragma once

#include "model/scene.h"

namespace warplens {

/// Mountains over a lake at dusk: dark enough to brighten, with a sun that saturates.
Image paint_landscape(u32 width, u32 height);

}  // namespace warplens
