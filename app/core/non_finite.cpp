#include "core/non_finite.h"

#include <cmath>
#include <cstring>

#include "platform/wide.h"

namespace warplens {
namespace {

/// Whether some value has all the bits of its exponent set. `exponents` has those of the values in 8 bytes.
WARPLENS_WIDE bool has_full_exponent(std::span<const u8> values, u64 exponents) {
    const u64 lowest_bits = exponents & ~(exponents << 1);
    u64 carries = 0;
    for (size_t at = 0; at + sizeof(u64) <= values.size(); at += sizeof(u64)) {
        u64 word = 0;
        std::memcpy(&word, values.data() + at, sizeof word);
        carries |= (word & exponents) + lowest_bits;
    }
    return (carries & (exponents + lowest_bits)) != 0;
}

}  // namespace

std::optional<NonFinite> non_finite_kind(double value) {
    if (std::isnan(value)) return NonFinite::nan;
    if (!std::isinf(value)) return std::nullopt;
    return value > 0 ? NonFinite::infinity : NonFinite::minus_infinity;
}

NonFiniteSet non_finite_in(Scalar type, std::span<const u8> values) {
    constexpr size_t piece_bytes = 4096;
    const u64 exponents = type == Scalar::f32 ? 0x7F80'0000'7F80'0000 : 0x7FF0'0000'0000'0000;
    NonFiniteSet found;
    for (size_t start = 0; is_float(type) && start < values.size(); start += piece_bytes) {
        const std::span<const u8> piece = values.subspan(start, std::min(piece_bytes, values.size() - start));
        const size_t tested = has_full_exponent(piece, exponents) ? 0 : piece.size() / sizeof(u64) * sizeof(u64);
        for (size_t at = tested; at + size_of(type) <= piece.size(); at += size_of(type)) {
            if (const std::optional<NonFinite> kind = non_finite_kind(number_at(type, &piece[at]))) found.insert(*kind);
        }
    }
    return found;
}

}  // namespace warplens
