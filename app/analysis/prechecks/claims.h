#pragma once

#include <atomic>

#include "base/bytes.h"

namespace warplens {

/// One bit for each of many places, which threads of the host take on a first come, first served basis.
class Claims {
public:
    Claims() = default;
    explicit Claims(u64 places) : bits_(divide_up(places, word_bits) * sizeof(u64)) {}

    /// False when any of the places was taken already.
    bool take(u64 first, u64 count) {
        for (const u64 end = first + count; first < end;) {
            const u64 here = std::min(end - first, word_bits - first % word_bits);
            const u64 wanted = (~u64{0} >> (word_bits - here)) << (first % word_bits);
            if ((word_of(first).fetch_or(wanted, std::memory_order_relaxed) & wanted) != 0) return false;
            first += here;
        }
        return true;
    }

private:
    static constexpr u64 word_bits = 64;
    std::atomic_ref<u64> word_of(u64 place) { return std::atomic_ref(bits_.as<u64>()[place / word_bits]); }

    Bytes bits_;
};

}  // namespace warplens
