#pragma once

#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {

/// A lane's address without the op's offset, from what its address register holds.
inline u64 pointer_in(const Op& op, u64 bits) {
    return op.index_shift ? lower_half(bits, op.sign_bit) << *op.index_shift : bits;
}

/// How the addresses of a warp's lanes lie, from the first active lane's. An instruction tends to repeat one pattern,
/// and then all that follows from it is known after one comparison.
struct AddressPattern {
    /// Neighbouring lanes that take neighbouring values, or all the same one.
    struct Run {
        u32 lane = 0;
        u32 count = 0;
        bool is_one_value = false;
    };

    Row distances{};  ///< 0 for a lane that is not active.
    Mask lanes = 0;
    u32 bytes = 0;
    u64 number = 0;  ///< See Access::pattern.
    i64 lowest = 0;
    i64 highest = 0;
    u64 all_bits = 0;  ///< Of all distances together, which shows their alignment.
    Mask follows = 0;
    Mask repeats = 0;
    /// It is a whole warp's, of 32-bit values, and each half of the warp is within one run. Most patterns are.
    bool is_two_halves = false;
    std::array<Run, warp_size> runs{};
    u32 run_count = 0;  ///< 0 until `find_runs`.

    /// Whether the active lanes' `pointer(lane)` lie in this pattern, from `first`.
    template <class Pointer>
    [[nodiscard]] bool describes(Pointer pointer, u64 first) const {
        if (lanes == all_lanes)
            return is_zero_in_all_lanes([&](u64 lane) { return (pointer(lane) - first) ^ distances[lane]; });
        return is_zero_in_all_lanes(
            [&](u64 lane) { return ((pointer(lane) - first) & (0 - ((u64{lanes} >> lane) & 1U))) ^ distances[lane]; });
    }

    /// Whether every lane is aligned and inside an array of `size` bytes, when the first is at `offset`. The array lies
    /// `start` bytes from a place that is aligned for anything.
    [[nodiscard]] bool fits(u64 offset, u64 size, u64 start) const {
        const u64 last = size - bytes;
        return bytes <= size && offset <= last && 0 - static_cast<u64>(lowest) <= offset &&
               static_cast<u64>(highest) <= last - offset && (((offset + start) | all_bits) & (bytes - 1)) == 0;
    }

    /// Whether the half of the warp that starts at `lane` is all joined, by `follows` or by `repeats`.
    static bool joins_half(Mask joined, u32 lane) { return ((joined >> lane) & 0xFFFEU) == 0xFFFEU; }

    void find_halves() {
        const auto is_run = [&](u32 lane) { return joins_half(follows, lane) || joins_half(repeats, lane); };
        is_two_halves = lanes == all_lanes && bytes == sizeof(u32) && is_run(0) && is_run(warp_size / 2);
    }

    void find_runs() {
        for (Mask left = lanes; left != 0;) {
            const u32 lane = first_lane(left);
            const auto length = [&](Mask joined) { return std::countr_one(u64{joined & lanes} >> (lane + 1)) + 1; };
            const int count = std::max(length(follows), length(repeats));
            runs[run_count++] = {lane, static_cast<u32>(count), length(repeats) > 1};
            left &= ~(first_lanes(count) << lane);
        }
    }
};

}  // namespace warplens::emulator
