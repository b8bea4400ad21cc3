#pragma once

#include <optional>

#include "base/errors.h"

namespace warplens {

/// size_of and integer_type rely on this order: pairs of integers, unsigned first, each twice as wide as the last.
enum class Scalar : u8 { u8, i8, u16, i16, u32, i32, u64, i64, f32, f64 };

constexpr bool is_float(Scalar type) {
    return type == Scalar::f32 || type == Scalar::f64;
}
constexpr bool is_signed(Scalar type) {
    return type == Scalar::i8 || type == Scalar::i16 || type == Scalar::i32 || type == Scalar::i64;
}
constexpr u32 size_of(Scalar type) {
    if (is_float(type)) return type == Scalar::f32 ? 4 : 8;
    return 1U << (static_cast<u32>(type) / 2);
}

/// Whether they differ in sign at most.
constexpr bool is_alike(Scalar a, Scalar b) {
    return is_float(a) == is_float(b) && size_of(a) == size_of(b);
}

constexpr u64 low_bytes(u64 bits, u32 bytes) {
    return bytes == 8 ? bits : bits & ((u64{1} << (8 * bytes)) - 1);
}

/// The low `bytes` bytes of `bits`, with their sign.
constexpr i64 sign_extend(u64 bits, u32 bytes) {
    const u32 spare = 64 - 8 * bytes;
    return static_cast<i64>(bits << spare) >> spare;
}

std::string_view name_of(Scalar type);
std::optional<Scalar> scalar_named(std::string_view name);
Scalar integer_type(u32 bytes, bool has_sign);

/// A value of any scalar type travels as its bit pattern in a u64.
u64 bits_of(Scalar type, i64 value);
u64 bits_of(Scalar type, double value);
double to_double(Scalar type, u64 bits);
/// The value that lies at `bytes`.
double number_at(Scalar type, const u8* bytes);
std::string format_value(Scalar type, u64 bits);

/// Throws InputError when the text is no number, or does not fit the type.
u64 parse_value(Scalar type, std::string_view text);

}  // namespace warplens
