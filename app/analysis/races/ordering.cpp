#include "analysis/races/ordering.h"

#include <algorithm>

namespace warplens {

void Ordering::block_started(u32 block) {
    block_start_ = block * bound_.launch().block_threads();
    now_ = barrier_time_ = 0;
    if (bound_.syncs_warps) lane_clocks_.assign(bound_.launch().block_warps(), {});
    fences_.clear();
    acquired_.clear();
    acquired_by_block_.clear();
}

void Ordering::barrier_released() {
    barrier_time_ = ++now_;
    for (const auto& [key, sequence] : acquired_)
        acquired_by_block_[key.first] = std::max(acquired_by_block_[key.first], sequence);
    acquired_.clear();
}

void Ordering::warp_synced(const WarpAt& at) {
    // Vector clocks: each lane that takes part learns whatever any of them had come after.
    LaneClocks& clocks = lane_clocks_[at.warp];
    std::array<u32, warp_size> joined{};
    for (const u32 lane : Lanes{at.lanes}) {
        for (u32 other = 0; other < warp_size; ++other) joined[other] = std::max(joined[other], clocks[lane][other]);
    }
    ++now_;
    for (const u32 lane : Lanes{at.lanes}) joined[lane] = now_;
    for (const u32 lane : Lanes{at.lanes}) clocks[lane] = joined;
}

void Ordering::fenced(const WarpAt& at) {
    ++now_;
    for (const u32 lane : Lanes{at.lanes}) fences_[at.lane_zero + lane] = {{at.lane_zero + lane, now_}, barrier_time_};
}

void Ordering::accessed(const Access& access) {
    if (!bound_.has_fences || (access.kind != AccessKind::atomic && access.kind != AccessKind::atomic_read)) return;
    for (const u32 lane : Lanes{access.valid()}) {
        const ThreadId thread = access.at.lane_zero + lane;
        const u64 address = address::base_of(Space::nowhere, access.region) + static_cast<u64>(access.offset[lane]);
        acquired_[{address, thread}] = ++sequence_;
        if (access.kind != AccessKind::atomic) continue;

        // The fence may be the thread's own, or one that a barrier has since ordered before it.
        auto fence = fences_.find(thread);
        if (fence == fences_.end()) {
            fence = fences_.begin();
            if (fences_.empty() || !before_barrier(fence->second.fence)) continue;
        }
        Release release = fence->second;
        release.fence.thread = thread;
        if (before_barrier(release.fence)) release.barrier_time = barrier_time_;
        release.address = address;
        release.sequence = sequence_;
        const auto [known, fresh] = releases_.try_emplace({thread, address}, release);
        if (!fresh && known->second.fence.time != release.fence.time) known->second = release;
    }
}

bool Ordering::precedes_in_warp(Moment earlier, ThreadId thread) const {
    if (!in_this_block(earlier.thread) || warp_of(earlier.thread) != warp_of(thread)) return false;
    return earlier.time < lane_clocks_[warp_of(thread)][(thread - block_start_) % warp_size]
                                      [(earlier.thread - block_start_) % warp_size];
}

bool Ordering::handed_over(Moment earlier, ThreadId thread) const {
    const u32 block_threads = bound_.launch().block_threads();
    const ThreadId first = earlier.thread - earlier.thread % block_threads;
    const auto last = releases_.lower_bound({first + block_threads, 0});
    return std::any_of(releases_.lower_bound({first, 0}), last, [&](const auto& entry) {
        const Release& release = entry.second;
        const bool published = earlier.time < release.barrier_time ||
                               (earlier.thread == release.fence.thread && earlier.time < release.fence.time);
        if (!published) return false;
        const auto own = acquired_.find({release.address, thread});
        const auto by_block = acquired_by_block_.find(release.address);
        return (own != acquired_.end() && own->second > release.sequence) ||
               (by_block != acquired_by_block_.end() && by_block->second > release.sequence);
    });
}

}  // namespace warplens
