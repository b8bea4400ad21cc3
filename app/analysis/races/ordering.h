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
    /// The time before which a lane is known to have come after each lane of its warp.
    using LaneClock = std::array<u32, warp_size>;
    /// An atomic that follows a fence publishes what came before the fence to all later atomics on that address.
    struct Release {
        Moment fence;
        u32 barrier_time = 0;
        u32 time = 0;  ///< Of the atomic.
        u64 address = 0;
        u64 sequence = 0;
        std::shared_ptr<const LaneClock> lanes;  ///< Null where no __syncwarp orders them.
    };
    /// By address: the releases there that come before this sequence number have been acquired.
    using Acquired = std::map<u64, u64>;

    static void join(Acquired& known, const Acquired& more);
    void release(ThreadId thread, u64 address);
    [[nodiscard]] bool publishes(const Release& release, Moment earlier) const;
    [[nodiscard]] bool precedes_in_warp(Moment earlier, ThreadId thread) const;
    /// Whether a release in the earlier thread's block published it, and `thread` has since acquired that address.
    [[nodiscard]] bool handed_over(Moment earlier, ThreadId thread) const;

    const BoundLaunch& bound_;
    ThreadId block_start_ = 0;
    u32 now_ = 0;
    u32 barrier_time_ = 0;
    std::vector<std::array<LaneClock, warp_size>> lane_clocks_;

    u64 sequence_ = 0;  ///< Numbers the atomics in the order that they ran.
    std::map<ThreadId, Release> fences_;
    std::map<u32, std::vector<Release>> releases_;         ///< By block, in the order that they ran.
    std::map<std::pair<ThreadId, u64>, u32> released_at_;  ///< By thread and address: the time of its last release.
    std::map<u64, Acquired> passed_on_;  ///< By address: what those who released there had acquired themselves.
    std::map<ThreadId, Acquired> acquired_;
    Acquired acquired_by_block_;  ///< By its threads, before its latest barrier.
};

}  // namespace warplens
