#pragma once

#include <unordered_set>

#include "launch/bound_launch.h"
#include "launch/observer.h"

namespace warplens {

/// Sees how the threads of a launch share the work on its output, and on its largest input.
class WorkShares final : public Observer {
public:
    /// Two threads that each store one element of the output.
    struct Duplicate {
        u64 element = 0;
        ThreadId first = 0;
        ThreadId second = 0;
    };
    /// A thread that deals with most of a buffer's elements by itself.
    struct Hog {
        ThreadId thread = 0;
        u64 elements = 0;
        u64 threads = 0;  ///< How many do so.
    };

    /// Both are regions. `shared_out` is the one whose elements the threads should divide among them. A
    /// thread that goes through more than `most_elements` of them is a hog.
    WorkShares(const BoundLaunch& bound, u32 output, u32 shared_out, u64 most_elements);

    void block_started(u32 block) override;
    void barrier_released() override { ++epoch_; }
    void warp_synced(const WarpAt& /*at*/) override { ++epoch_; }
    void block_ended() override;
    void accessed(const Access& access) override;

    [[nodiscard]] const std::optional<Duplicate>& duplicate() const { return duplicate_; }
    [[nodiscard]] const std::optional<Hog>& hog() const { return hog_; }
    /// Reads of an element of the output by the thread that last stored it.
    [[nodiscard]] u64 own_reads() const { return own_reads_; }

private:
    struct Store {
        std::optional<ThreadId> thread;
        u64 epoch = 0;
    };

    void note_output(const Access& access, ThreadId thread, u64 offset);

    const BoundLaunch& bound_;
    u32 output_;
    u32 shared_out_;
    u64 most_elements_;
    std::vector<Store> stores_;                     ///< The latest to each value of the output.
    std::vector<std::unordered_set<u64>> touched_;  ///< By each thread of the block, in `shared_out`.
    ThreadId block_start_ = 0;
    u64 epoch_ = 0;
    u64 own_reads_ = 0;
    std::optional<Duplicate> duplicate_;
    std::optional<Hog> hog_;
};

}  // namespace warplens
