// Instructions on one half-precision number, or on a pair of them in 32 bits.
#include "backends/emulator/decode/builder.h"
#include "backends/emulator/decode/half.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {
namespace {

Slot widened(Builder& builder, size_t operand, u32 part) {
    return builder.compute(lift([](u64 bits, u32 shift) { return from_half(bits >> shift); }),
                           {builder.source(operand, Scalar::u32), builder.constant(u64{16} * part)});
}

Slot narrowed(Builder& builder, Slot value) {
    return builder.compute(lift([](double a) { return to_half(a); }), {finished(builder, value, Scalar::f64)},
                           rounding_of(builder.instruction()));
}

void convert(Builder& builder) {
    const ptx::Instruction& instruction = builder.instruction();
    const Scalar to = builder.types().at(0);
    const Scalar from = builder.types().at(1);
    const bool from_a_half = instruction.modifiers.back() == "f16";
    if (instruction.has("f16x2")) builder.refuse(instruction.mnemonic());
    if (instruction.modifiers.at(instruction.modifiers.size() - 2) != "f16") {
        const Slot single =
            builder.compute(lift([](double a) { return static_cast<float>(a); }), {widened(builder, 1, 0)});
        convert_float(builder, single, to, Scalar::f32);
        return;
    }
    Slot value = from_a_half ? widened(builder, 1, 0) : builder.source(1, from);
    if (!from_a_half) {
        value = builder.compute(lift([](u64 bits, u8 type) { return to_double(static_cast<Scalar>(type), bits); }),
                                {value, builder.constant(static_cast<u64>(from))});
    }
    if (const Compute round = integer_rounding(instruction, Scalar::f64)) value = builder.compute(round, {value});
    builder.emit(copy_lanes(), builder.result(), {narrowed(builder, value)});
}

/// A predicate for setp, and 16 bits or more for the rest.
Slot compute_part(Builder& builder, u32 part) {
    const ptx::Instruction& instruction = builder.instruction();
    std::array<Slot, 3> in{};
    for (size_t index = 1; index < instruction.operands.size(); ++index)
        in.at(index - 1) = widened(builder, index, part);
    if (instruction.opcode != "set" && instruction.opcode != "setp")
        return narrowed(builder,
                        builder.compute(float_operation(instruction.opcode, Scalar::f64), {in[0], in[1], in[2]}));

    if (instruction.operands.size() != 3) builder.refuse(instruction.mnemonic());
    const Slot holds = builder.compute(comparison(instruction.modifiers.at(0), Scalar::f64), {in[0], in[1]});
    if (instruction.opcode == "setp") return holds;
    const bool gives_half = instruction.modifiers.at(instruction.modifiers.size() - 2).starts_with("f16");
    return builder.compute(lift([](bool is_true, u64 yes) { return is_true ? yes : 0; }),
                           {holds, builder.constant(gives_half ? to_half(1) : ~u64{0})});
}

}  // namespace

bool decode_half(Builder& builder) {
    const ptx::Instruction& instruction = builder.instruction();
    if (!instruction.has("f16") && !instruction.has("f16x2")) return false;
    if (instruction.opcode == "mma" || instruction.opcode == "tex") return false;

    if (instruction.opcode == "cvt") {
        convert(builder);
    } else if (!instruction.has("f16x2")) {
        builder.emit(copy_lanes(), builder.result(), {compute_part(builder, 0)});
    } else if (instruction.opcode == "setp") {
        const std::array<Slot, 2> holds{compute_part(builder, 0), compute_part(builder, 1)};
        const std::vector<ptx::Operand> results = instruction.operands[0].parts();
        for (size_t part = 0; part < results.size(); ++part)
            builder.emit(copy_lanes(), Builder::result(results[part]), {holds.at(part)});
    } else {
        builder.emit(lift([](u16 low, u16 high) { return u32{high} << 16 | low; }), builder.result(),
                     {compute_part(builder, 0), compute_part(builder, 1)});
    }
    return true;
}

}  // namespace warplens::emulator
