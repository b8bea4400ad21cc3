#pragma once

#include <condition_variable>
#include <set>
#include <stop_token>

#include "backends/emulator/decode/program.h"
#include "launch/bound_launch.h"

namespace warplens::emulator {

/// Lets cores take turns in the order of the stretches of blocks that they run, which are numbered from 0.
class StretchOrder {
public:
    /// Returns once all earlier stretches are finished. Throws Cancelled.
    void await_turn(u64 stretch, const std::stop_token& stop);
    void finish(u64 stretch);

private:
    std::mutex mutex_;
    std::condition_variable_any changed_;
    u64 first_unfinished_ = 0;
    std::set<u64> finished_;  ///< Those after that.
};

/// One core's atomics whose old value nobody looks at, such as a histogram's. They are noted while its blocks run, and
/// carried out when it is the stretch's turn. So even a sum of floats comes out as on one core, to the last bit.
class DeferredAtomics {
public:
    /// A buffer of over `most_elements` gets no deferred atomics.
    DeferredAtomics(const BoundLaunch& bound, StretchOrder& order, u64 most_elements, std::stop_token stop);

    [[nodiscard]] static bool suits(const Op& op) {
        return op.code == OpCode::access && op.access == AccessKind::atomic && !op.result_used && !op.is_block_scope &&
               !op.polls;
    }
    [[nodiscard]] bool accepts(u32 region) const { return accepted_[region]; }

    [[nodiscard]] bool was_used() const { return offsets_.size() > 0; }

    void start_stretch(u64 stretch) { stretch_ = stretch; }
    /// `array` is where the region's bytes lie.
    void add(const Op& op, const Access& access, u8* array, const Row& values);
    void finish_stretch();

private:
    /// Updates that one op makes to one array.
    struct Batch {
        const Op* op;
        u8* array;
        size_t end;
    };
    static constexpr size_t most_updates = 1 << 19;

    void carry_out();

    StretchOrder& order_;
    std::stop_token stop_;
    std::vector<bool> accepted_;  ///< By region.
    u64 stretch_ = 0;
    Bytes offsets_;
    Bytes values_;
    size_t count_ = 0;
    std::vector<Batch> batches_;
};

}  // namespace warplens::emulator
