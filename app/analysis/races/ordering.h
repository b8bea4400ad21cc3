#pragma once

#include "launch/bound_launch.h"
#include "launch/observer.h"

namespace warplens {

/// When a thread did something: `time` advances at each synchronisation of its block.
struct Moment {
    ThreadId thread = 0;
    u32 time = 0;
};

/// Knows which accesses CUDA guarantees to come before which, whatever order they happened to run in.
/// It must be the first observer, so that the checks which consult it see the present.
class Ordering final : public Observer {
public:
    explicit Ordering(const BoundLaunch& bound) : bound_(bound) {}

    void block_started(u32 block) override;
    void barrier_released() override;
    void warp_synced(const WarpAt& at) override;
    void fenced(const WarpAt& at) override;
    [[nodiscard]] bool watches(const Region& /*region*/) const override { return bound_.has_fences; }
    void accessed(const Access& access) override;

    [[nodiscard]] u32 now() const { return now_; }
    [[nodiscard]] bool in_this_block(ThreadId thread) const { return thread >= block_start_; }
    /// Whether something done in this block lies before its latest barrier.
    [[nodiscard]] bool before_barrier(Moment moment) const {
        return in_this_block(moment.thread) && moment.time < barrier_time_;
    }
    [[nodiscard]] u32 warp_of(ThreadId thread) const { return (thread - block_start_) / warp_size; }

    /// Whether `earlier` is guaranteed to come before what `thread` does now.
    [[nodiscard]] bool precedes(Moment earlier, ThreadId thread) const {
        if (earlier.thread == thread || before_barrier(earlier)) return true;
        return (bound_.syncs_warps && precedes_in_warp(earlier, thread)) ||
               (bound_.has_fences && handed_over(earlier, thread));
    }

private:
    /// An atomic that follows a fence publishes what came before the fence to the next atomic on that address.
    struct Release {
        Moment fence;
        u32 barrier_time = 0;
        u64 address = 0;
        u64 sequence = 0;
    };
    /// For each lane, the time before which it is known to have come after each other lane.
    using LaneClocks = std::array<std::array<u32, warp_size>, warp_size>;

    [[nodiscard]] bool precedes_in_warp(Moment earlier, ThreadId thread) const;
    /// Whether a release in the earlier thread's block published it, and `thread` has since acquired that address.
    [[nodiscard]] bool handed_over(Moment earlier, ThreadId thread) const;

    const BoundLaunch& bound_;
    ThreadId block_start_ = 0;
    u32 now_ = 0;
    u32 barrier_time_ = 0;
    std::vector<LaneClocks> lane_clocks_;

    u64 sequence_ = 0;  ///< Numbers the atomics in the order that they ran.
    std::map<ThreadId, Release> fences_;
    std::map<std::pair<ThreadId, u64>, Release> releases_;  ///< By thread and address.
    std::map<std::pair<u64, ThreadId>, u64> acquired_;      ///< By address and thread: its last atomic's sequence.
    std::map<u64, u64> acquired_by_block_;  ///< The same, for atomics before the block's latest barrier.
};

}  // namespace warplens
