#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/scalar.h"

namespace warplens {

/// The floats that are no ordinary numbers.
enum class NonFinite : u8 { nan, infinity, minus_infinity };
constexpr std::array all_non_finite{NonFinite::nan, NonFinite::infinity, NonFinite::minus_infinity};

/// Absent for a finite value.
std::optional<NonFinite> non_finite_kind(double value);

/// Which of the three occur among some values.
struct NonFiniteSet {
    u8 bits = 0;

    void insert(NonFinite kind) { bits |= 1U << static_cast<u8>(kind); }
    void insert(NonFiniteSet more) { bits |= more.bits; }
    [[nodiscard]] bool contains(NonFinite kind) const { return (bits >> static_cast<u8>(kind) & 1U) != 0; }
    [[nodiscard]] bool empty() const { return bits == 0; }
    [[nodiscard]] bool has_infinity() const {
        return contains(NonFinite::infinity) || contains(NonFinite::minus_infinity);
    }
};

/// It reads finite values as fast as memory gives them, and integers not at all.
NonFiniteSet non_finite_in(Scalar type, std::span<const u8> values);

}  // namespace warplens
