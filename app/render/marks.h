#pragma once

#include <cmath>

#include "base/bytes.h"
#include "core/arguments.h"
#include "core/non_finite.h"

namespace warplens::render {

/// What an element's value makes of its look. shaders/common.glsl has the same numbers.
enum class Mark : u8 { none, wrong, nan, infinity, lowest_value };

/// A Mark for each of a buffer's elements. From `lowest_value` on, they say how high the value is.
struct Marks {
    /// `room` is the bytes to allocate: one for each element at least.
    Marks(const Shape& shape, std::span<const u8> values, bool by_value, u64 room);

    /// In rising order. A NaN or an infinity keeps its own look.
    void add_wrong(u64 element);

    [[nodiscard]] Mark at(i64 element) const {
        return static_cast<u64>(element) < bytes.size() ? Mark{bytes.data()[element]} : Mark::none;
    }
    /// From 0 for the lowest value to 1 for the highest.
    [[nodiscard]] double share_at(i64 element) const;

    Bytes bytes;
    double lowest = HUGE_VAL;  ///< Of the finite values, if it is `by_value`.
    double highest = -HUGE_VAL;
    std::vector<i64> wrong;  ///< In rising order. A NaN may be among them.
};

}  // namespace warplens::render
