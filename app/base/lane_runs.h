#pragma once

#include <array>
#include <cstring>
#include <type_traits>

#include "base/basics.h"

/// Loops over a warp's lanes, in forms that compile to vector instructions.
namespace warplens {

/// The lanes for which `holds` is true. It is asked about all 32.
template <class Test>
Mask lanes_that(Test holds) {
    u64 lanes = 0;
    for (u64 lane = 0; lane < warp_size; ++lane) lanes |= static_cast<u64>(holds(lane)) << lane;
    return static_cast<Mask>(lanes);
}

/// Whether `value` is 0 in all 32 lanes. It ends in one comparison of vectors, where a plain loop would fold their
/// elements together first.
template <class Value>
bool is_zero_in_all_lanes(Value value) {
    constexpr u64 width = 8;
    constexpr std::array<u64, width> zeros{};
    std::array<u64, width> any;
#pragma GCC unroll 1
    for (u64 lane = 0; lane < width; ++lane)
        any[lane] = value(lane) | value(lane + width) | value(lane + 2 * width) | value(lane + 3 * width);
    return std::memcmp(any.data(), zeros.data(), sizeof any) == 0;
}

/// Sets `row` in the given lanes. `value` is asked about all 32, and may read the same lane of `row`.
template <class T, class Value>
void set_lanes(T* row, Mask lanes, Value value) {
#pragma GCC ivdep
    for (T lane = 0; lane < warp_size; ++lane) {
        const T chosen = 0 - ((T{lanes} >> lane) & 1U);
        row[lane] = (static_cast<T>(value(lane)) & chosen) | (row[lane] & ~chosen);
    }
}

/// A two-dimensional block touches many rows, and the next block carries on along each: too many streams for the
/// processor to foresee. This asks for the `count` items that follow those at `items`.
template <class T>
void fetch_next(const T* items, u64 count) {
    constexpr u64 line_bytes = 64;
    const auto* const next = reinterpret_cast<const char*>(items + count);
    for (u64 byte = 0; byte < count * sizeof(T); byte += line_bytes) __builtin_prefetch(next + byte, 1, 2);
}

/// Calls `visit(first lane, count)` for each stretch of `lanes` in which every lane `follows` the one before.
/// The usual counts come as constants, so that loops over them unroll.
template <class Visit>
void for_each_run(Mask lanes, Mask follows, Visit visit) {
    const u64 joined = follows & lanes & (lanes << 1);
    for (const u32 lane : Lanes{lanes & ~static_cast<Mask>(joined)}) {
        const auto count = static_cast<u64>(std::countr_one(joined >> (lane + 1))) + 1;
        if (count == 1) {
            visit(u64{lane}, std::integral_constant<u64, 1>{});
        } else if (count == warp_size) {
            visit(u64{lane}, std::integral_constant<u64, warp_size>{});
        } else if (count == warp_size / 2) {
            visit(u64{lane}, std::integral_constant<u64, warp_size / 2>{});
        } else {
            visit(u64{lane}, count);
        }
    }
}

}  // namespace warplens
