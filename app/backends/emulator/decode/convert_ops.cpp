#include <cmath>
#include <limits>

#include "backends/emulator/decode/builder.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {
namespace {

/// Takes as many bits as the type has, and widens them to 64.
Compute widen(Scalar type) {
    if (type == Scalar::i32) return lift_wide([](u64 a) { return lower_half(a, int_sign_bit); });
    if (type == Scalar::u32) return lift_wide([](u64 a) { return lower_half(a, 0); });
    return with_integer(type, []<class T>(T) { return lift_wide([](T a) { return a; }); });
}

template <class To, class From>
To clamp_integer(From value) {
    if (std::cmp_less(value, +std::numeric_limits<To>::min())) return std::numeric_limits<To>::min();
    return std::cmp_greater(value, +std::numeric_limits<To>::max()) ? std::numeric_limits<To>::max()
                                                                    : static_cast<To>(value);
}

template <class To, class From>
To clamp_float(From value) {
    // NaN gives 0 from a float to 32 bits or fewer, and otherwise a lone top bit.
    if (std::isnan(value))
        return sizeof(From) == 4 && sizeof(To) < 8 ? To{0} : static_cast<To>(u64{1} << (8 * sizeof(To) - 1));
    if (value <= static_cast<From>(std::numeric_limits<To>::min())) return std::numeric_limits<To>::min();
    return value >= static_cast<From>(std::numeric_limits<To>::max()) ? std::numeric_limits<To>::max()
                                                                      : static_cast<To>(value);
}

template <class T>
Compute round_to_integer(const ptx::Instruction& instruction) {
    if (instruction.has("rni")) return lift([](T a) { return with_gpu_nan(std::nearbyint(a)); });
    if (instruction.has("rzi")) return lift([](T a) { return with_gpu_nan(std::trunc(a)); });
    if (instruction.has("rmi")) return lift([](T a) { return with_gpu_nan(std::floor(a)); });
    return instruction.has("rpi") ? lift([](T a) { return with_gpu_nan(std::ceil(a)); }) : nullptr;
}

void convert_integer(Builder& builder, Slot value, Scalar to, Scalar from) {
    const ptx::Instruction& instruction = builder.instruction();
    if (is_float(to)) {
        const Compute convert = with_float(to, [&]<class T>(T) {
            return is_signed(from) ? lift_wide([](i64 a) { return static_cast<T>(a); })
                                   : lift([](u64 a) { return static_cast<T>(a); });
        });
        const Slot real = builder.compute(convert, {builder.compute(widen(from), {value})}, rounding_of(instruction));
        builder.emit(copy_lanes(), builder.result(), {finished(builder, real, to)});
    } else if (instruction.has("sat")) {
        const Compute clamp = with_integer(to, [&]<class T>(T) {
            return is_signed(from) ? lift([](i64 a) { return clamp_integer<T>(a); })
                                   : lift([](u64 a) { return clamp_integer<T>(a); });
        });
        builder.emit(clamp, builder.result(), {builder.compute(widen(from), {value})});
    } else if (size_of(to) <= size_of(from)) {
        builder.emit(widen(to), builder.result(), {value});
    } else if (size_of(to) == 8 || is_signed(to) || !is_signed(from)) {
        builder.emit(widen(from), builder.result(), {value});
    } else {
        builder.emit(widen(to), builder.result(), {builder.compute(widen(from), {value})});
    }
}

}  // namespace

Compute integer_rounding(const ptx::Instruction& instruction, Scalar type) {
    return with_float(type, [&]<class T>(T) { return round_to_integer<T>(instruction); });
}

void convert_float(Builder& builder, Slot value, Scalar to, Scalar from) {
    const ptx::Instruction& instruction = builder.instruction();
    value = flushed(builder, value, from);
    if (const Compute round = integer_rounding(instruction, from)) {
        value = builder.compute(round, {value});
    }
    if (!is_float(to)) {
        const Compute clamp = with_integer(to, [&]<class T>(T) {
            return from == Scalar::f32 ? lift([](float a) { return clamp_float<T>(a); })
                                       : lift([](double a) { return clamp_float<T>(a); });
        });
        builder.emit(clamp, builder.result(), {value});
        return;
    }
    if (to != from) {
        const Compute resize = to == Scalar::f64 ? lift([](float a) { return static_cast<double>(a); })
                                                 : lift([](double a) { return static_cast<float>(a); });
        value = builder.compute(resize, {value}, rounding_of(instruction));
    }
    builder.emit(copy_lanes(), builder.result(), {finished(builder, value, to)});
}

bool decode_conversion(Builder& builder) {
    const std::vector<Scalar>& types = builder.types();
    if (builder.instruction().opcode != "cvt" || types.size() != 2) return false;
    const Slot value = builder.source(1, types[1]);
    if (is_float(types[1])) {
        convert_float(builder, value, types[0], types[1]);
    } else {
        convert_integer(builder, value, types[0], types[1]);
    }
    return true;
}

}  // namespace warplens::emulator
