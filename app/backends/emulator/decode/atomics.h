#pragma once

#include <cmath>

#include "backends/emulator/decode/half.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {

inline float atomic_sum(float one, float other) {
    const auto flushed = [](float value) {
        return std::abs(value) < std::numeric_limits<float>::min() ? std::copysign(0.0F, value) : value;
    };
    return with_gpu_nan(flushed(flushed(one) + flushed(other)));
}

/// What an atomic leaves where it finds `old`. `b` and `c` are its operands.
inline u64 atomic_result(const Op& op, u64 old, u64 b, u64 c) {
    const u32 size = size_of(op.type);
    b &= ~u64{0} >> (64 - 8 * size);
    const bool b_is_less = is_signed(op.type) ? sign_extend(b, size) < sign_extend(old, size) : b < old;
    switch (op.atomic) {
    case Atomic::add:
        if (op.type == Scalar::f32) return to_bits(atomic_sum(from_bits<float>(old), from_bits<float>(b)));
        return op.type == Scalar::f64 ? to_bits(from_bits<double>(old) + from_bits<double>(b)) : old + b;
    case Atomic::add_halves: return add_halves(old, b);
    case Atomic::minimum: return b_is_less ? b : old;
    case Atomic::maximum: return b_is_less ? old : b;
    case Atomic::increment: return old >= b ? 0 : old + 1;
    case Atomic::decrement: return old == 0 || old > b ? b : old - 1;
    case Atomic::bit_and: return old & b;
    case Atomic::bit_or: return old | b;
    case Atomic::bit_xor: return old ^ b;
    case Atomic::exchange: return b;
    case Atomic::compare_swap: return old == b ? c : old;
    }
    return old;
}

/// Calls `use` with a function that carries the atomic out: it takes a place, `b` and `c`, and returns what was there.
/// A loop inside `use` gets a build of its own for the commonest atomics.
template <class Use>
void with_atomic(const Op& op, Use use) {
    const u32 size = size_of(op.type);
    if (op.atomic == Atomic::add && size == 4 && !is_float(op.type)) {
        use([](u8* place, u64 b, u64 /*c*/) {
            const u64 old = load_bits(place, 4);
            store_bits(place, old + b, 4);
            return old;
        });
        return;
    }
    if (op.atomic == Atomic::add && op.type == Scalar::f32) {
        use([](u8* place, u64 b, u64 /*c*/) {
            const u64 old = load_bits(place, 4);
            store_bits(place, to_bits(atomic_sum(from_bits<float>(old), from_bits<float>(b))), 4);
            return old;
        });
        return;
    }
    use([&](u8* place, u64 b, u64 c) {
        const u64 old = load_bits(place, size);
        store_bits(place, atomic_result(op, old, b, c), size);
        return old;
    });
}

}  // namespace warplens::emulator
