#pragma once

#include "core/observer.h"

namespace warplens::emulator {

/// How the addresses of a warp's lanes lie, from the first active lane's. An instruction tends to repeat one pattern,
/// and then all that follows from it is known after one comparison.
struct AddressPattern {
    Row distances{};  ///< 0 for a lane that is not active.
    Mask lanes = 0;
    u32 bytes = 0;
    u64 number = 0;  ///< See Access::pattern.
    i64 lowest = 0;
    i64 highest = 0;
    u64 all_bits = 0;  ///< Of all distances together, which shows their alignment.
    Mask follows = 0;
    Mask repeats = 0;
};

}  // namespace warplens::emulator
