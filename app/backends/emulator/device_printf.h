#pragma once

#include "backends/emulator/memory.h"

namespace warplens::emulator {

struct Printed {
    std::string text;
    u32 arguments = 0;  ///< What a device printf returns.
};

/// Formats a device printf. `arguments` points at its values, each aligned to its own size.
Printed device_printf(const Memory& memory, u64 format, u64 arguments, u32 rank);

}  // namespace warplens::emulator
