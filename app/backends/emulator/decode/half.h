#pragma once

#include <bit>
#include <cmath>

#include "base/basics.h"

/// Half precision, worked in doubles: they hold every sum and product of two halves exactly.
namespace warplens::emulator {

inline double from_half(u64 bits) {
    return static_cast<double>(std::bit_cast<_Float16>(static_cast<u16>(bits)));
}

/// Rounds as the processor is set to.
inline u64 to_half(double value) {
    constexpr u64 gpu_nan = 0x7FFF;
    return std::isnan(value) ? gpu_nan : std::bit_cast<u16>(static_cast<_Float16>(value));
}

/// Each 16 bits of the low 32 by themselves.
inline u64 add_halves(u64 a, u64 b) {
    return to_half(from_half(a) + from_half(b)) | to_half(from_half(a >> 16) + from_half(b >> 16)) << 16;
}

}  // namespace warplens::emulator
