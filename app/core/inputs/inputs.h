#pragma once

#include "core/arguments.h"

namespace warplens {

/// A buffer's contents before the launch. The same spec gives the same bytes on every machine.
Bytes make_input(const BufferSpec& spec);

/// The built-in picture. Mountains over a lake at dusk: dark enough to brighten, with a sun that saturates.
Image paint_landscape(u32 width, u32 height);

}  // namespace warplens
