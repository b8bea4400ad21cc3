#include <cmath>

#include "backends/emulator/decode/builder.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {
namespace {

template <class T>
Compute typed_comparison(std::string_view name) {
    if (name == "eq") return lift_wide([](T a, T b) { return a == b; });
    if (name == "lt" || name == "lo") return lift_wide([](T a, T b) { return a < b; });
    if (name == "le" || name == "ls") return lift_wide([](T a, T b) { return a <= b; });
    if (name == "gt" || name == "hi") return lift_wide([](T a, T b) { return a > b; });
    if (name == "ge" || name == "hs") return lift_wide([](T a, T b) { return a >= b; });
    if constexpr (std::is_floating_point_v<T>) {
        // The names that end in u also hold when either side is NaN.
        if (name == "ne") return lift([](T a, T b) { return std::islessgreater(a, b); });
        if (name == "neu") return lift_wide([](T a, T b) { return a != b; });
        if (name == "equ") return lift([](T a, T b) { return !std::islessgreater(a, b); });
        if (name == "ltu") return lift_wide([](T a, T b) { return !(a >= b); });
        if (name == "leu") return lift_wide([](T a, T b) { return !(a > b); });
        if (name == "gtu") return lift_wide([](T a, T b) { return !(a <= b); });
        if (name == "geu") return lift_wide([](T a, T b) { return !(a < b); });
        if (name == "num") return lift([](T a, T b) { return !std::isunordered(a, b); });
        if (name == "nan") return lift([](T a, T b) { return std::isunordered(a, b); });
        return nullptr;
    }
    return name == "ne" ? lift_wide([](T a, T b) { return a != b; }) : nullptr;
}

template <class T>
Compute classification(std::string_view name) {
    if (name == "finite") return lift([](T a) { return std::isfinite(a); });
    if (name == "infinite") return lift([](T a) { return std::isinf(a); });
    if (name == "number") return lift([](T a) { return !std::isnan(a); });
    if (name == "notanumber") return lift([](T a) { return std::isnan(a); });
    if (name == "normal") return lift([](T a) { return std::isnormal(a) || a == 0; });
    if (name == "subnormal") return lift([](T a) { return std::fpclassify(a) == FP_SUBNORMAL; });
    return nullptr;
}

Compute combination(const ptx::Instruction& instruction) {
    if (instruction.has("and")) return lift_wide([](bool a, bool b) { return a && b; });
    if (instruction.has("or")) return lift_wide([](bool a, bool b) { return a || b; });
    return instruction.has("xor") ? lift_wide([](bool a, bool b) { return a != b; }) : nullptr;
}

Compute selection() {
    return lift_wide([](u64 a, u64 b, bool first) { return first ? a : b; });
}

void decode_setp(Builder& builder, const std::vector<Scalar>& types) {
    const ptx::Instruction& instruction = builder.instruction();
    const Scalar type = types.back();
    const Compute compare = comparison(instruction.modifiers.at(0), type);
    const Slot a = flushed(builder, builder.source(1, type), type);
    const Slot b = flushed(builder, builder.source(2, type), type);
    const Compute combine = combination(instruction);
    const std::vector<ptx::Operand> results = instruction.operands[0].parts();
    if (instruction.opcode == "setp" && combine == nullptr && results.size() == 1) {
        builder.emit(compare, builder.result(), {a, b});
        return;
    }

    // The general form gives p|q: the comparison and its opposite, each combined with a third predicate.
    std::array<Slot, 2> predicates{builder.compute(compare, {a, b})};
    predicates[1] = builder.compute(lift([](bool holds) { return !holds; }), {predicates[0]});
    for (Slot& result : predicates) {
        if (combine != nullptr) result = builder.compute(combine, {result, builder.source(3, Scalar::u8)});
    }
    if (instruction.opcode == "set") {
        const u64 yes = is_float(types[0]) ? bits_of(types[0], 1.0) : ~u64{0};
        predicates[0] = builder.compute(selection(), {builder.constant(yes), builder.constant(0), predicates[0]});
    }
    for (size_t index = 0; index < results.size(); ++index) {
        builder.emit(copy_lanes(), Builder::result(results[index]), {predicates.at(index)});
    }
}

}  // namespace

Compute comparison(std::string_view name, Scalar type) {
    const auto choose = [&]<class T>(T) { return typed_comparison<T>(name); };
    return is_float(type) ? with_float(type, choose) : with_integer(type, choose);
}

bool decode_comparison(Builder& builder) {
    const ptx::Instruction& instruction = builder.instruction();
    const std::vector<Scalar>& types = builder.types();
    if (instruction.opcode == "setp" || instruction.opcode == "set") {
        decode_setp(builder, types);
    } else if (instruction.opcode == "selp") {
        builder.emit_plain(selection(), types[0]);
    } else if (instruction.opcode == "testp") {
        builder.emit_plain(
            with_float(types[0], [&]<class T>(T) { return classification<T>(instruction.modifiers[0]); }), types[0]);
    } else {
        return false;
    }
    return true;
}

}  // namespace warplens::emulator
