#pragma once

#include "base/bytes.h"

namespace warplens {

/// Some of the numbers below a given size, at a bit each. Made for runs of neighbouring numbers.
class BitSet {
public:
    BitSet() = default;
    explicit BitSet(u64 size) : words_(divide_up(size, word_bits) * sizeof(u64)), size_(size) {}

    [[nodiscard]] u64 size() const { return size_; }
    [[nodiscard]] bool contains(u64 index) const {
        return ((words()[index / word_bits] >> (index % word_bits)) & 1U) != 0;
    }

    /// `count` is at least 1.
    void insert(u64 first, u64 count) {
        u64* const all = words_.as<u64>().data();
        for_words(first, count, [&](u64 word, u64 bits) { all[word] |= bits; });
    }
    [[nodiscard]] bool contains_any(u64 first, u64 count) const {
        u64 found = 0;
        for_words(first, count, [&](u64 word, u64 bits) { found |= words()[word] & bits; });
        return found != 0;
    }

    /// These take a set of the same size, or an empty one of size 0.
    void insert(BitSet&& more) {
        if (size_ == 0) {
            *this = std::move(more);
            return;
        }
        for (size_t word = 0; word < more.words().size(); ++word) words_.as<u64>()[word] |= more.words()[word];
    }
    [[nodiscard]] bool overlaps(const BitSet& other) const {
        u64 common = 0;
        for (size_t word = 0; word < std::min(words().size(), other.words().size()); ++word)
            common |= words()[word] & other.words()[word];
        return common != 0;
    }

    [[nodiscard]] u64 count() const {
        u64 members = 0;
        for (const u64 word : words()) members += word == ~u64{0} ? word_bits : std::popcount(word);
        return members;
    }
    /// The first number from `from` on that is a member, or that is none. The size if there is no such number.
    [[nodiscard]] u64 find(u64 from, bool member) const {
        for (; from < size_; from += word_bits - from % word_bits) {
            const u64 word = words()[from / word_bits];
            if (const u64 bits = (member ? word : ~word) >> (from % word_bits))
                return std::min<u64>(from + std::countr_zero(bits), size_);
        }
        return size_;
    }

    /// Calls `visit(first, end)` for each run of members.
    template <class Visit>
    void for_runs(Visit visit) const {
        for (u64 first = find(0, true); first < size_;) {
            const u64 end = find(first, false);
            visit(first, end);
            first = find(end, true);
        }
    }

private:
    static constexpr u64 word_bits = 64;
    [[nodiscard]] std::span<const u64> words() const { return words_.as<u64>(); }

    template <class Visit>
    static void for_words(u64 first, u64 count, Visit visit) {
        const u64 last = first + count - 1;
        u64 bits = ~u64{0} << (first % word_bits);
        for (u64 word = first / word_bits; word < last / word_bits; ++word) visit(word, std::exchange(bits, ~u64{0}));
        visit(last / word_bits, bits & (~u64{0} >> (word_bits - 1 - last % word_bits)));
    }

    Bytes words_;
    u64 size_ = 0;
};

}  // namespace warplens
