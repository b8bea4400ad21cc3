#include "core/scalar.h"

#include "base/bytes.h"
#include "base/enum_names.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace warplens {
namespace {

constexpr EnumNames<Scalar, 10> scalar_names{{{Scalar::u8, "u8"},
                                              {Scalar::i8, "i8"},
                                              {Scalar::u16, "u16"},
                                              {Scalar::i16, "i16"},
                                              {Scalar::u32, "u32"},
                                              {Scalar::i32, "i32"},
                                              {Scalar::u64, "u64"},
                                              {Scalar::i64, "i64"},
                                              {Scalar::f32, "f32"},
                                              {Scalar::f64, "f64"}}};

u64 parse_float(Scalar type, std::string_view text) {
    std::string_view digits = text;
    if (digits.ends_with('f') && !digits.ends_with("inf")) digits.remove_suffix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc{} || end != digits.end()) throw InputError(tr("'{}' is not a number", text));
    return bits_of(type, value);
}

}  // namespace

std::string_view name_of(Scalar type) {
    return name_in(scalar_names, type);
}

std::optional<Scalar> scalar_named(std::string_view name) {
    return value_in(scalar_names, name);
}

Scalar integer_type(u32 bytes, bool has_sign) {
    return static_cast<Scalar>(2 * std::countr_zero(bytes) + (has_sign ? 1 : 0));
}

u64 bits_of(Scalar type, i64 value) {
    if (is_float(type)) return bits_of(type, static_cast<double>(value));
    return low_bytes(static_cast<u64>(value), size_of(type));
}

u64 bits_of(Scalar type, double value) {
    if (type == Scalar::f32) return std::bit_cast<u32>(static_cast<float>(value));
    if (type == Scalar::f64) return std::bit_cast<u64>(value);
    return low_bytes(static_cast<u64>(static_cast<i64>(value)), size_of(type));
}

double to_double(Scalar type, u64 bits) {
    if (type == Scalar::f32) return std::bit_cast<float>(static_cast<u32>(bits));
    if (type == Scalar::f64) return std::bit_cast<double>(bits);
    if (is_signed(type)) return static_cast<double>(sign_extend(bits, size_of(type)));
    return static_cast<double>(low_bytes(bits, size_of(type)));
}

double number_at(Scalar type, const u8* bytes) {
    return to_double(type, load_bits(bytes, size_of(type)));
}

std::string format_value(Scalar type, u64 bits) {
    if (is_float(type)) return std::isnan(to_double(type, bits)) ? "nan" : fmt::format("{:.6g}", to_double(type, bits));
    if (is_signed(type)) return std::to_string(sign_extend(bits, size_of(type)));
    return std::to_string(low_bytes(bits, size_of(type)));
}

u64 parse_value(Scalar type, std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    if (is_float(type)) return parse_float(type, text);
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;

    const bool negative = text.starts_with('-');
    std::string_view digits = text.substr(negative ? 1 : 0);
    const bool hexadecimal = digits.starts_with("0x");
    if (hexadecimal) digits.remove_prefix(2);
    u64 magnitude = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, hexadecimal ? 16 : 10);
    if (error == std::errc::invalid_argument || end != digits.end()) {
        throw InputError(tr("'{}' is not a whole number", text));
    }
    const u64 all_ones = low_bytes(~u64{0}, size_of(type));
    const u64 highest = is_signed(type) ? all_ones / 2 : all_ones;
    const u64 lowest = is_signed(type) ? highest + 1 : 0;
    if (error != std::errc{} || magnitude > (negative ? lowest : highest)) {
        throw InputError(tr("{} does not fit in {}", text, name_of(type)));
    }
    return low_bytes(negative ? 0 - magnitude : magnitude, size_of(type));
}

}  // namespace warplens
