#pragma once

#include <cmath>

#include "backends/emulator/decode/program.h"
#include "base/lane_runs.h"
#include "platform/wide.h"

/// Turns a lambda on single numbers into an operation on a warp's 32 lanes.
namespace warplens::emulator {

template <class T>
T from_bits(u64 bits) {
    if constexpr (std::is_same_v<T, float>) {
        return std::bit_cast<float>(static_cast<u32>(bits));
    } else if constexpr (std::is_same_v<T, double>) {
        return std::bit_cast<double>(bits);
    } else if constexpr (std::is_same_v<T, bool>) {
        return (bits & 1U) != 0;
    } else {
        return static_cast<T>(bits);
    }
}

/// A GPU's arithmetic on floats gives only this one NaN. That on doubles passes a NaN's bits on, as the host's does.
template <class T>
T with_gpu_nan(T value) {
    if constexpr (std::is_same_v<T, float>) {
        return std::isnan(value) ? std::bit_cast<float>(0x7FFFFFFFU) : value;
    } else {
        return value;
    }
}

/// Signed integers keep their sign, because PTX lets a narrow result land in a wider register.
template <class T>
u64 to_bits(T value) {
    if constexpr (std::is_same_v<T, float>) {
        return std::bit_cast<u32>(value);
    } else if constexpr (std::is_same_v<T, double>) {
        return std::bit_cast<u64>(value);
    } else {
        return static_cast<u64>(value);
    }
}

template <class Function, class... Inputs, size_t... Index>
void apply_to_lanes(const Op& op, Row* registers, Mask lanes, std::index_sequence<Index...> /*inputs*/) {
    const std::array<const u64*, sizeof...(Inputs)> in{registers[op.in[Index]].data()...};
    u64* out = registers[op.out[0]].data();
    const auto result = [&](u32 lane) { return to_bits(Function{}(from_bits<Inputs>(in[Index][lane])...)); };
    if (lanes == all_lanes) {
        // Rows are either the same or disjoint, so lanes never depend on each other.
#pragma GCC ivdep
        for (u32 lane = 0; lane < warp_size; ++lane) out[lane] = result(lane);
    } else {
        for (const u32 lane : Lanes{lanes}) out[lane] = result(lane);
    }
}

/// A lane has 64 bits, and gathering the lower halves into vectors takes longer than the arithmetic. So this computes
/// both halves of each lane where they lie, and clears the upper.
template <class Function, class... Inputs, size_t... Index>
void apply_to_halves(const Op& op, Row* registers, std::index_sequence<Index...> /*inputs*/) {
    using Half = u32 __attribute__((may_alias));
    const std::array<const u64*, sizeof...(Inputs)> in{registers[op.in[Index]].data()...};
    Half* out = reinterpret_cast<Half*>(registers[op.out[0]].data());
#pragma GCC ivdep
    for (u32 half = 0; half < 2 * warp_size; ++half) {
        const auto result = Function{}(std::bit_cast<Inputs>(reinterpret_cast<const Half*>(in[Index])[half])...);
        if constexpr (std::is_same_v<decltype(result), const bool>) {
            out[half] = (result ? ~0U : 0U) & ~half & 1U;
        } else {
            out[half] = std::bit_cast<u32>(result) & ((half & 1U) - 1);
        }
    }
}

/// With more than a few lanes, it is quicker to compute them all and keep those that are wanted.
template <class Function, class... Inputs>
WARPLENS_WIDE void apply_widely(const Op& op, Row* registers, Mask lanes) {
    // An integer that is converted may land in a wider register, which then needs its sign.
    using Result = std::invoke_result_t<Function, Inputs...>;
    if constexpr (((sizeof(Inputs) == 4) && ...) && (sizeof(Result) == 4 || std::is_same_v<Result, bool>) &&
                  (sizeof...(Inputs) > 1 || std::is_same_v<Result, float>)) {
        if (lanes == all_lanes) {
            apply_to_halves<Function, Inputs...>(op, registers, std::index_sequence_for<Inputs...>{});
            return;
        }
    }
    [&]<size_t... Index>(std::index_sequence<Index...> inputs) {
        const std::array<const u64*, sizeof...(Inputs)> in{registers[op.in[Index]].data()...};
        if (lanes == all_lanes || lane_count(lanes) <= 2) {
            apply_to_lanes<Function, Inputs...>(op, registers, lanes, inputs);
        } else {
            set_lanes(registers[op.out[0]].data(), lanes,
                      [&](u64 lane) { return to_bits(Function{}(from_bits<Inputs>(in[Index][lane])...)); });
        }
    }(std::index_sequence_for<Inputs...>{});
}

template <bool Wide, class Function, class Result, class... Inputs>
Compute lift_call(Result (Function::* /*call*/)(Inputs...) const) {
    // Narrow types are widened before any arithmetic, so only their conversions are worth three builds.
    if constexpr (Wide && (sizeof...(Inputs) == 1 || ((sizeof(Inputs) >= 4 || std::is_same_v<Inputs, bool>) && ...))) {
        return apply_widely<Function, Inputs...>;
    } else {
        return [](const Op& op, Row* registers, Mask lanes) {
            apply_to_lanes<Function, Inputs...>(op, registers, lanes, std::index_sequence_for<Inputs...>{});
        };
    }
}

template <class Function>
Compute lift(Function /*function*/) {
    return lift_call<false>(&Function::operator());
}

/// For the common, cheap operations: uses the widest vector instructions that the processor has.
template <class Function>
Compute lift_wide(Function /*function*/) {
    return lift_call<true>(&Function::operator());
}

/// Calls `choose` with a value of the C++ type that matches an integer type.
template <class Choose>
Compute with_integer(Scalar type, Choose choose) {
    switch (type) {
    case Scalar::u8: return choose(u8{});
    case Scalar::i8: return choose(i8{});
    case Scalar::u16: return choose(u16{});
    case Scalar::i16: return choose(i16{});
    case Scalar::u32: return choose(u32{});
    case Scalar::i32: return choose(i32{});
    case Scalar::u64: return choose(u64{});
    case Scalar::i64: return choose(i64{});
    default: return nullptr;
    }
}

template <class Choose>
Compute with_float(Scalar type, Choose choose) {
    return type == Scalar::f32 ? choose(float{}) : choose(double{});
}

/// The lower half of a lane as a number whose `sign_bit` is 2^31 or 0. It needs only 64-bit vector instructions.
constexpr u64 lower_half(u64 bits, u64 sign_bit) {
    return ((bits & 0xFFFFFFFF) ^ sign_bit) - sign_bit;
}

constexpr u32 int_sign_bit = 1U << 31;

inline Compute copy_lanes() {
    return lift_wide([](u64 value) { return value; });
}

inline bool is_plain_copy(const Op& op) {
    return op.code == OpCode::compute && op.compute == copy_lanes() && op.guard == slot::discard &&
           op.out[0] != slot::discard;
}

}  // namespace warplens::emulator
