#include <limits>

#include "backends/emulator/decode/builder.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {
namespace {

// NOLINTBEGIN(modernize-use-using): __extension__ cannot precede an alias.
__extension__ typedef __int128 i128;
__extension__ typedef unsigned __int128 u128;
// NOLINTEND(modernize-use-using)

template <class T>
T high_half(T a, T b) {
    using Wide = std::conditional_t<std::is_signed_v<T>, i128, u128>;
    return static_cast<T>((static_cast<Wide>(a) * static_cast<Wide>(b)) >> (8 * sizeof(T)));
}

// A GPU does not trap on division by zero: it gives all ones, for the remainder too.
template <class T>
T divide(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? static_cast<T>(0 - to_bits(a)) : static_cast<T>(a / b);
}

template <class T>
T remainder(T a, T b) {
    if (b == 0) return static_cast<T>(-1);
    return std::is_signed_v<T> && b == static_cast<T>(-1) ? T{0} : static_cast<T>(a % b);
}

template <class T>
Compute typed_arithmetic(const ptx::Instruction& instruction) {
    const std::string& name = instruction.opcode;
    if (name == "div") return lift([](T a, T b) { return divide(a, b); });
    if (name == "rem") return lift([](T a, T b) { return remainder(a, b); });
    if (name == "min") return lift_wide([](T a, T b) { return std::min(a, b); });
    if (name == "max") return lift_wide([](T a, T b) { return std::max(a, b); });
    if (name == "abs") return lift([](T a) { return a > 0 ? to_bits(a) : 0 - to_bits(a); });
    if (name == "sad")
        return lift([](T a, T b, u64 c) { return c + to_bits(std::max(a, b)) - to_bits(std::min(a, b)); });
    return nullptr;
}

/// The part of a product that .lo, .hi or .wide asks for.
Compute product(const ptx::Instruction& instruction, Scalar type) {
    if (instruction.opcode.ends_with("24")) {
        if (is_signed(type)) {
            return instruction.has("hi")
                       ? lift([](u64 a, u64 b) { return (sign_extend(a, 3) * sign_extend(b, 3)) >> 16; })
                       : lift([](u64 a, u64 b) { return sign_extend(a, 3) * sign_extend(b, 3); });
        }
        return instruction.has("hi") ? lift([](u64 a, u64 b) { return ((a & 0xFFFFFF) * (b & 0xFFFFFF)) >> 16; })
                                     : lift([](u64 a, u64 b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); });
    }
    if (instruction.has("hi")) {
        return with_integer(type, []<class T>(T) { return lift([](T a, T b) { return high_half(a, b); }); });
    }
    if (instruction.has("wide")) {
        return with_integer(type,
                            []<class T>(T) { return lift_wide([](T a, T b) { return to_bits(a) * to_bits(b); }); });
    }
    return size_of(type) == 8 ? lift_wide([](u64 a, u64 b) { return a * b; })
                              : lift_wide([](u32 a, u32 b) { return a * b; });
}

/// The carry or borrow of a sum of two T, which is found in the type of twice their width.
template <class T, class Wide>
Compute carry_out(bool subtracts) {
    if (subtracts) return lift([](T a, T b, bool in) { return Wide{a} < Wide{b} + (in ? 1 : 0); });
    return lift([](T a, T b, bool in) { return ((Wide{a} + b + (in ? 1 : 0)) >> (8 * sizeof(T))) != 0; });
}

i64 clamp_to_i32(i64 value) {
    return std::clamp<i64>(value, std::numeric_limits<i32>::min(), std::numeric_limits<i32>::max());
}

/// Results are computed in 64 bits: whoever reads a register takes only as many bits as its type has.
void emit_sum(Builder& builder, Slot a, Slot b, Scalar type, bool subtracts) {
    const ptx::Instruction& instruction = builder.instruction();
    const bool takes_carry = instruction.opcode.ends_with('c');
    if (instruction.has("sat")) {
        builder.emit(subtracts ? lift([](i32 x, i32 y) { return clamp_to_i32(i64{x} - y); })
                               : lift([](i32 x, i32 y) { return clamp_to_i32(i64{x} + y); }),
                     builder.result(), {a, b});
    } else if (takes_carry || instruction.has("cc")) {
        const Slot in = takes_carry ? slot::carry : builder.constant(0);
        const Compute carry = size_of(type) == 8 ? carry_out<u64, u128>(subtracts) : carry_out<u32, u64>(subtracts);
        const Slot out = builder.compute(carry, {a, b, in});
        builder.emit(subtracts ? lift([](u64 x, u64 y, u64 c) { return x - y - c; })
                               : lift([](u64 x, u64 y, u64 c) { return x + y + c; }),
                     builder.result(), {a, b, in});
        if (instruction.has("cc")) builder.emit(copy_lanes(), slot::carry, {out});
    } else {
        builder.emit(
            subtracts ? lift_wide([](u64 x, u64 y) { return x - y; }) : lift_wide([](u64 x, u64 y) { return x + y; }),
            builder.result(), {a, b});
    }
}

/// Part `index` of a word that packs parts of `bytes` bytes.
i64 packed(u64 word, u32 index, u32 bytes, bool has_sign) {
    const u64 part = (word >> (8 * bytes * index)) & ((u64{1} << (8 * bytes)) - 1);
    return has_sign ? sign_extend(part, bytes) : static_cast<i64>(part);
}

// The bits of dot_product's `form`, which tell the variants of dp4a and dp2a apart.
constexpr u32 a_signed = 1;
constexpr u32 b_signed = 2;
constexpr u32 a_has_halves = 4;
constexpr u32 b_from_top = 8;

u64 dot_product(u32 a, u32 b, u64 sum, u32 form) {
    const u32 a_bytes = (form & a_has_halves) != 0 ? 2 : 1;
    for (u32 part = 0; part < 4 / a_bytes; ++part) {
        sum += static_cast<u64>(packed(a, part, a_bytes, (form & a_signed) != 0) *
                                packed(b, part + ((form & b_from_top) != 0 ? 2 : 0), 1, (form & b_signed) != 0));
    }
    return sum;
}

u64 byte_distances(u32 a, u32 b, u64 sum, bool adds) {
    u64 bytes = 0;
    for (u32 part = 0; part < 4; ++part) {
        const auto distance = static_cast<u64>(std::abs(packed(a, part, 1, false) - packed(b, part, 1, false)));
        bytes |= distance << (8 * part);
        sum += distance;
    }
    return adds ? sum : bytes;
}

bool decode_packed(Builder& builder, const std::vector<Scalar>& types) {
    const ptx::Instruction& instruction = builder.instruction();
    const auto emit = [&](Compute compute, u32 form) {
        builder.emit(compute, builder.result(),
                     {builder.source(1, types[0]), builder.source(2, types[0]), builder.source(3, types[0]),
                      builder.constant(form)});
        return true;
    };
    if (instruction.opcode == "dp4a" || instruction.opcode == "dp2a") {
        return emit(lift([](u32 a, u32 b, u64 c, u32 form) { return dot_product(a, b, c, form); }),
                    (is_signed(types[0]) ? a_signed : 0) | (is_signed(types.at(1)) ? b_signed : 0) |
                        (instruction.opcode == "dp2a" ? a_has_halves : 0) | (instruction.has("hi") ? b_from_top : 0));
    }
    if (instruction.opcode == "vabsdiff4" && std::ranges::none_of(types, is_signed)) {
        return emit(lift([](u32 a, u32 b, u64 c, bool adds) { return byte_distances(a, b, c, adds); }),
                    instruction.has("add") ? 1 : 0);
    }
    return false;
}

}  // namespace

bool decode_integer(Builder& builder) {
    const ptx::Instruction& instruction = builder.instruction();
    const Scalar type = builder.types()[0];
    if (is_float(type)) return false;
    const std::string& name = instruction.opcode;

    if (name == "add" || name == "addc" || name == "sub" || name == "subc") {
        emit_sum(builder, builder.source(1, type), builder.source(2, type), type, name.starts_with("sub"));
    } else if (name == "mad" || name == "madc" || name == "mad24") {
        const Slot part =
            builder.compute(product(instruction, type), {builder.source(1, type), builder.source(2, type)});
        emit_sum(builder, part, builder.source(3, type), type, false);
    } else if (name == "mul" || name == "mul24") {
        builder.emit_plain(product(instruction, type), type);
    } else if (name == "neg") {
        builder.emit_plain(lift_wide([](u64 a) { return 0 - a; }), type);
    } else if (const Compute compute =
                   with_integer(type, [&]<class T>(T) { return typed_arithmetic<T>(instruction); })) {
        builder.emit_plain(compute, type);
    } else {
        return decode_packed(builder, builder.types());
    }
    return true;
}

}  // namespace warplens::emulator
