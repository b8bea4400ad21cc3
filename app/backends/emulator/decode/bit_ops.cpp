#include "backends/emulator/decode/builder.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {
namespace {

template <class T>
constexpr u32 width = 8 * sizeof(T);

constexpr u64 low_bits(u32 count) {
    return count >= 64 ? ~u64{0} : (u64{1} << count) - 1;
}

template <class T>
u64 reverse_bits(T value) {
    u64 reversed = 0;
    for (u32 bit = 0; bit < width<T>; ++bit) reversed = (reversed << 1) | ((to_bits(value) >> bit) & 1U);
    return reversed;
}

/// The highest bit that differs from the sign, or all ones.
template <class T>
u32 top_bit(T value) {
    const u64 bits = std::cmp_less(+value, 0) ? ~to_bits(value) : to_bits(value);
    return static_cast<u32>(std::bit_width(bits)) - 1;
}

template <class T>
u64 extract_field(T value, u32 start, u32 length) {
    if (length == 0) return 0;
    const u32 kept = start >= width<T> ? 0 : std::min(length, width<T> - start);
    const u64 field = kept == 0 ? 0 : (to_bits(value) >> start) & low_bits(kept);
    const bool negative =
        std::is_signed_v<T> && ((to_bits(value) >> std::min(start + length - 1, width<T> - 1)) & 1U) != 0;
    return negative ? field | ~low_bits(kept) : field;
}

u64 insert_field(u64 field, u64 into, u32 start, u32 length) {
    if (start >= 64) return into;
    const u64 place = low_bits(length) << start;
    return (into & ~place) | ((field << start) & place);
}

/// bmsk: `length` ones from bit `start`.
u64 bit_mask(u32 start, u32 length) {
    return start >= 32 ? 0 : low_bits(length) << start;
}

/// fns: the place of the `count`th set bit, counted from bit `base` upwards, or downwards for a negative `count`.
u32 find_nth_bit(u32 mask, u32 base, i32 count) {
    if (count == 0) return base < 32 && has_lane(mask, base) ? base : ~0U;
    const i32 step = count > 0 ? 1 : -1;
    for (u32 bit = base; bit < 32; bit += step) {
        if (!has_lane(mask, bit)) continue;
        count -= step;
        if (count == 0) return bit;
    }
    return ~0U;
}

/// prmt: each four bits of `selectors` choose one of the eight bytes, or with their top bit set, its sign.
u32 permute_bytes(u32 a, u32 b, u32 selectors) {
    const u64 bytes = (u64{b} << 32) | a;
    u32 result = 0;
    for (u32 index = 0; index < 4; ++index) {
        const u32 selector = selectors >> (4 * index);
        u32 byte = (bytes >> (8 * (selector & 7U))) & 0xFFU;
        if ((selector & 8U) != 0) byte = byte >= 0x80 ? 0xFF : 0;
        result |= byte << (8 * index);
    }
    return result;
}

/// lop3: `table` is the truth table of any function of three bits.
u32 look_up_bits(u32 a, u32 b, u32 c, u32 table) {
    u32 result = 0;
    for (u32 row = 0; row < 8; ++row) {
        if (has_lane(table, row))
            result |= (has_lane(row, 2) ? a : ~a) & (has_lane(row, 1) ? b : ~b) & (has_lane(row, 0) ? c : ~c);
    }
    return result;
}

template <class T>
Compute typed_bit_operation(const ptx::Instruction& instruction) {
    using Unsigned = std::make_unsigned_t<T>;
    const std::string& name = instruction.opcode;
    if (name == "shr" && std::is_signed_v<T>)
        return lift_wide([](T a, u32 by) { return static_cast<i64>(a) >> std::min(by, 63U); });
    if (name == "shr") return lift_wide([](T a, u32 by) { return by >= 64 ? 0 : to_bits(a) >> by; });
    if (name == "cnot") return lift([](T a) { return a == 0; });
    if (name == "popc") return lift([](Unsigned a) { return std::popcount(a); });
    if (name == "clz") return lift([](Unsigned a) { return std::countl_zero(a); });
    if (name == "brev") return lift([](Unsigned a) { return reverse_bits(a); });
    if (name == "bfe") return lift([](T a, u8 start, u8 length) { return extract_field(a, start, length); });
    if (name == "szext" && instruction.has("wrap")) return lift([](T a, u32 n) { return extract_field(a, 0, n % 32); });
    if (name == "szext") return lift([](T a, u32 n) { return extract_field(a, 0, std::min(n, 32U)); });
    if (name != "bfind") return nullptr;
    if (!instruction.has("shiftamt")) return lift([](T a) { return top_bit(a); });
    return lift([](T a) { return top_bit(a) == ~0U ? ~0U : width<T> - 1 - top_bit(a); });
}

Compute bit_operation(const ptx::Instruction& instruction, Scalar type) {
    const std::string& name = instruction.opcode;
    if (name == "and") return lift_wide([](u64 a, u64 b) { return a & b; });
    if (name == "or") return lift_wide([](u64 a, u64 b) { return a | b; });
    if (name == "xor") return lift_wide([](u64 a, u64 b) { return a ^ b; });
    if (name == "not") return lift_wide([](u64 a) { return ~a; });
    if (name == "shl") return lift_wide([](u64 a, u32 by) { return by >= 64 ? 0 : a << by; });
    if (name == "bfi") return lift([](u64 a, u64 b, u8 start, u8 length) { return insert_field(a, b, start, length); });
    if (name == "bmsk" && instruction.has("wrap")) return lift([](u32 a, u32 b) { return bit_mask(a % 32, b % 32); });
    if (name == "bmsk") return lift([](u32 a, u32 b) { return bit_mask(a, b); });
    if (name == "fns") return lift([](u32 mask, u32 base, i32 count) { return find_nth_bit(mask, base, count); });
    if (name == "lop3") return lift([](u32 a, u32 b, u32 c, u32 table) { return look_up_bits(a, b, c, table); });
    if (name == "prmt" && instruction.modifiers.size() == 1)
        return lift([](u32 a, u32 b, u32 c) { return permute_bytes(a, b, c); });
    return with_integer(type, [&]<class T>(T) { return typed_bit_operation<T>(instruction); });
}

void decode_funnel_shift(Builder& builder) {
    const ptx::Instruction& instruction = builder.instruction();
    const Slot by = builder.compute(
        instruction.has("wrap") ? lift([](u32 n) { return n % 32; }) : lift([](u32 n) { return std::min(n, 32U); }),
        {builder.source(3, Scalar::u32)});
    builder.emit(instruction.has("l")
                     ? lift([](u32 low, u32 high, u32 n) { return (((u64{high} << 32) | low) << n) >> 32; })
                     : lift([](u32 low, u32 high, u32 n) { return ((u64{high} << 32) | low) >> n; }),
                 builder.result(), {builder.source(1, Scalar::u32), builder.source(2, Scalar::u32), by});
}

/// `mov` also packs {a, b} into one register, and unpacks one into several.
void decode_move(Builder& builder, Scalar type) {
    const std::vector<ptx::Operand> to = builder.instruction().operands.at(0).parts();
    const std::vector<ptx::Operand> from = builder.instruction().operands.at(1).parts();
    const u64 part_bits = u64{8} * size_of(type) / std::max(to.size(), from.size());
    Slot whole = builder.source(from[0], type);
    for (size_t part = 1; part < from.size(); ++part) {
        whole = builder.compute(lift([](u64 below, u64 next, u32 at) { return (below & low_bits(at)) | (next << at); }),
                                {whole, builder.source(from[part], type), builder.constant(part * part_bits)});
    }
    for (size_t part = 1; part < to.size(); ++part) {
        builder.emit(lift([](u64 bits, u32 at) { return bits >> at; }), Builder::result(to[part]),
                     {whole, builder.constant(part * part_bits)});
    }
    builder.emit(copy_lanes(), Builder::result(to[0]), {whole});
}

}  // namespace

bool decode_bits(Builder& builder) {
    const ptx::Instruction& instruction = builder.instruction();
    const Scalar type = builder.types()[0];
    if (instruction.opcode == "mov") {
        decode_move(builder, type);
    } else if (instruction.opcode == "shf") {
        decode_funnel_shift(builder);
    } else if (const Compute compute = bit_operation(instruction, type)) {
        builder.emit_plain(compute, type);
    } else {
        return false;
    }
    return true;
}

}  // namespace warplens::emulator
