#include <cmath>
#include <limits>

#include "backends/emulator/decode/builder.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {
namespace {

/// Unlike fmin, this orders -0 below +0, as the GPU does.
template <class T>
T lesser(T a, T b) {
    return std::isnan(a) || b < a || (a == b && std::signbit(b)) ? b : a;
}

template <class T>
Compute typed_operation(const std::string& name) {
    if (name == "add") return lift_wide([](T a, T b) { return with_gpu_nan(a + b); });
    if (name == "sub") return lift_wide([](T a, T b) { return with_gpu_nan(a - b); });
    if (name == "mul") return lift_wide([](T a, T b) { return with_gpu_nan(a * b); });
    if (name == "div") return lift_wide([](T a, T b) { return with_gpu_nan(a / b); });
    if (name == "fma" || name == "mad") return lift_wide([](T a, T b, T c) { return with_gpu_nan(std::fma(a, b, c)); });
    if (name == "neg") return lift_wide([](T a) { return with_gpu_nan(-a); });
    if (name == "abs") return lift_wide([](T a) { return with_gpu_nan(std::fabs(a)); });
    if (name == "min") return lift([](T a, T b) { return with_gpu_nan(lesser(a, b)); });
    if (name == "max") return lift([](T a, T b) { return with_gpu_nan(-lesser(-a, -b)); });
    if (name == "copysign") return lift([](T sign, T magnitude) { return std::copysign(magnitude, sign); });
    if (name == "sqrt") return lift_wide([](T a) { return with_gpu_nan(std::sqrt(a)); });
    if (name == "rcp") return lift_wide([](T a) { return with_gpu_nan(1 / a); });
    // The GPU approximates these, so the last bits may differ from it.
    if (name == "rsqrt")
        return lift([](T a) { return with_gpu_nan(static_cast<T>(1 / std::sqrt(static_cast<double>(a)))); });
    if (name == "ex2") return lift([](T a) { return with_gpu_nan(std::exp2(a)); });
    if (name == "lg2") return lift([](T a) { return with_gpu_nan(std::log2(a)); });
    if (name == "sin") return lift([](T a) { return with_gpu_nan(std::sin(a)); });
    if (name == "cos") return lift([](T a) { return with_gpu_nan(std::cos(a)); });
    if (name == "tanh") return lift([](T a) { return with_gpu_nan(std::tanh(a)); });
    return nullptr;
}

/// A float with the remainder that `keep_precision` has left above it. Other instructions may leave anything there.
double with_remainder(u64 lane) {
    const float value = from_bits<float>(lane);
    const float rest = from_bits<float>(lane >> 32);
    return std::fabs(rest) <= std::fabs(value) * std::numeric_limits<float>::epsilon() ? double{value} + rest : value;
}

u64 split_off_remainder(double exact) {
    const auto value = static_cast<float>(exact);
    return to_bits(with_gpu_nan(value)) | (std::isfinite(value) ? to_bits(static_cast<float>(exact - value)) << 32 : 0);
}

}  // namespace

void keep_precision(const ptx::Instruction& instruction, Op& op) {
    static const std::map<std::string, Compute> operations{
        {"add", lift([](u64 a, u64 b) { return split_off_remainder(with_remainder(a) + with_remainder(b)); })},
        {"sub", lift([](u64 a, u64 b) { return split_off_remainder(with_remainder(a) - with_remainder(b)); })},
        {"mul", lift([](u64 a, u64 b) { return split_off_remainder(with_remainder(a) * with_remainder(b)); })}};
    const auto operation = operations.find(instruction.opcode);
    if (operation == operations.end() || !instruction.has("f32") || op.code != OpCode::compute) return;
    op.compute = operation->second;
    op.idiom = Idiom::other;
}

Compute float_operation(const std::string& name, Scalar type) {
    return with_float(type, [&]<class T>(T) { return typed_operation<T>(name); });
}

int rounding_of(const ptx::Instruction& instruction) {
    if (instruction.has("rz")) return FE_TOWARDZERO;
    if (instruction.has("rm")) return FE_DOWNWARD;
    return instruction.has("rp") ? FE_UPWARD : FE_TONEAREST;
}

Slot flushed(Builder& builder, Slot value, Scalar type) {
    const ptx::Instruction& instruction = builder.instruction();
    if (!instruction.has("ftz") || !is_float(type) || (type == Scalar::f64 && !instruction.has("approx"))) return value;
    const Compute flush = with_float(type, []<class T>(T) {
        return lift_wide([](T a) { return std::fabs(a) < std::numeric_limits<T>::min() ? std::copysign(T{0}, a) : a; });
    });
    return builder.compute(flush, {value});
}

Slot finished(Builder& builder, Slot value, Scalar type) {
    value = flushed(builder, value, type);
    if (!builder.instruction().has("sat")) return value;
    return builder.compute(
        with_float(type, []<class T>(T) { return lift([](T a) { return a > 0 ? std::min(a, T{1}) : T{0}; }); }),
        {value});
}

bool decode_float(Builder& builder) {
    const ptx::Instruction& instruction = builder.instruction();
    const Scalar type = builder.types()[0];
    if (!is_float(type)) return false;
    const Compute compute = float_operation(instruction.opcode, type);
    if (compute == nullptr) return false;

    std::array<Slot, 3> in{};
    for (size_t index = 1; index < instruction.operands.size() && index <= in.size(); ++index) {
        in[index - 1] = flushed(builder, builder.source(index, type), type);
    }
    if (instruction.has("ftz") || instruction.has("sat")) {
        const Slot exact = builder.compute(compute, {in[0], in[1], in[2]}, rounding_of(instruction));
        builder.emit(copy_lanes(), builder.result(), {finished(builder, exact, type)});
    } else {
        builder.emit(compute, builder.result(), {in[0], in[1], in[2]}, rounding_of(instruction));
    }
    return true;
}

}  // namespace warplens::emulator
