#pragma once

#include "core/launch_spec.h"

namespace warplens {

/// A buffer's contents before the launch. The same spec gives the same bytes on every machine.
Bytes make_input(const BufferSpec& spec);

}  // namespace warplens
