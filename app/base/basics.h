#pragma once

#include <bit>
#include <cstdint>

namespace warplens {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

constexpr u32 warp_size = 32;

/// One bit for each lane of a warp.
using Mask = u32;
constexpr Mask all_lanes = 0xFFFFFFFF;

/// For a count from 1 to 32.
constexpr Mask first_lanes(u64 count) {
    return all_lanes >> (warp_size - count);
}

constexpr Mask lane_bit(u32 lane) {
    return Mask{1} << lane;
}
constexpr bool has_lane(Mask mask, u32 lane) {
    return ((mask >> lane) & 1U) != 0;
}
constexpr u32 first_lane(Mask mask) {
    return static_cast<u32>(std::countr_zero(mask));
}
constexpr u32 lane_count(Mask mask) {
    return static_cast<u32>(std::popcount(mask));
}

/// The lanes of a mask in ascending order, for range-based loops.
struct Lanes {
    Mask mask;
    [[nodiscard]] Lanes begin() const { return *this; }
    [[nodiscard]] static Lanes end() { return {0}; }
    u32 operator*() const { return first_lane(mask); }
    void operator++() { mask &= mask - 1; }
    bool operator==(const Lanes&) const = default;
};

constexpr u64 divide_up(u64 value, u64 divisor) {
    return (value + divisor - 1) / divisor;
}
constexpr u64 align_up(u64 value, u64 alignment) {
    return divide_up(value, alignment) * alignment;
}
constexpr i64 divide_down(i64 value, i64 divisor) {
    return (value - (value < 0 ? divisor - 1 : 0)) / divisor;
}

}  // namespace warplens
