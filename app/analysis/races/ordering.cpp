#include "analysis/races/ordering.h"

#include <algorithm>
#include <utility>

namespace warplens {

void Ordering::block_started(u32 block) {
    block_start_ = block * bound_.launch().block_threads();
    now_ = barrier_time_ = 0;
    if (bound_.syncs_warps) lane_clocks_.assign(bound_.launch().block_warps(), {});
    fences_.clear();
    released_at_.clear();
    acquired_.clear();
    acquired_by_block_.clear();
}

void Ordering::barrier_released() {
    barrier_time_ = ++now_;
    for (const auto& [thread, acquired] : acquired_) join(acquired_by_block_, acquired);
    acquired_.clear();
}

void Ordering::warp_synced(const WarpAt& at) {
    // Vector clocks: each lane that takes part learns whatever any of them had come after.
    auto& clocks = lane_clocks_[at.warp];
    LaneClock joined{};
    for (const u32 lane : Lanes{at.lanes}) {
        for (u32 other = 0; other < warp_size; ++other) joined[other] = std::max(joined[other], clocks[lane][other]);
    }
    ++now_;
    for (const u32 lane : Lanes{at.lanes}) joined[lane] = now_;
    for (const u32 lane : Lanes{at.lanes}) clocks[lane] = joined;
    if (acquired_.empty()) return;
    Acquired by_any;
    for (const u32 lane : Lanes{at.lanes}) join(by_any, acquired_[at.lane_zero + lane]);
    for (const u32 lane : Lanes{at.lanes}) acquired_[at.lane_zero + lane] = by_any;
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
        ++sequence_;
        if (const auto passed = passed_on_.find(address); passed != passed_on_.end()) {
            join(acquired_[thread], passed->second);
            acquired_[thread][address] = sequence_;
        }
        if (access.kind == AccessKind::atomic) release(thread, address);
    }
}

void Ordering::join(Acquired& known, const Acquired& more) {
    for (const auto& [address, sequence] : more) known[address] = std::max(known[address], sequence);
}

void Ordering::release(ThreadId thread, u64 address) {
    // A chain of hand-overs is followed so far back. Each block of a long scan would otherwise carry all earlier ones.
    constexpr size_t most_passed_on = 32;
    // The fence may be the thread's own, or one that a barrier has since ordered before it.
    auto fence = fences_.find(thread);
    if (fence == fences_.end()) {
        fence = fences_.begin();
        if (fences_.empty() || !before_barrier(fence->second.fence)) return;
    }
    Release release = fence->second;
    release.fence.thread = thread;
    if (before_barrier(release.fence)) release.barrier_time = barrier_time_;
    // A spinning thread has nothing new to publish.
    const u32 latest = std::max(release.fence.time, release.barrier_time);
    if (std::exchange(released_at_[{thread, address}], latest) == latest) return;
    release.time = now_;
    release.address = address;
    release.sequence = sequence_;
    if (bound_.syncs_warps)
        release.lanes = std::make_shared<LaneClock>(lane_clocks_[warp_of(thread)][(thread - block_start_) % warp_size]);
    releases_[bound_.launch().block_of(thread)].push_back(std::move(release));

    Acquired& passed = passed_on_[address];
    join(passed, acquired_by_block_);
    join(passed, acquired_[thread]);
    if (passed.size() <= most_passed_on) return;
    std::vector<std::pair<u64, u64>> all(passed.begin(), passed.end());
    std::ranges::nth_element(all, all.begin() + most_passed_on, std::greater(), &std::pair<u64, u64>::second);
    passed = {all.begin(), all.begin() + most_passed_on};
}

bool Ordering::precedes_in_warp(Moment earlier, ThreadId thread) const {
    if (!in_this_block(earlier.thread) || warp_of(earlier.thread) != warp_of(thread)) return false;
    return earlier.time < lane_clocks_[warp_of(thread)][(thread - block_start_) % warp_size]
                                      [(earlier.thread - block_start_) % warp_size];
}

bool Ordering::publishes(const Release& release, Moment earlier) const {
    if (earlier.time < release.barrier_time) return true;
    if (earlier.thread == release.fence.thread) return earlier.time < release.fence.time;
    const u32 rank = bound_.launch().rank_of(earlier.thread);
    return release.lanes && rank / warp_size == bound_.launch().rank_of(release.fence.thread) / warp_size &&
           earlier.time < (*release.lanes)[rank % warp_size];
}

bool Ordering::handed_over(Moment earlier, ThreadId thread) const {
    const auto releases = releases_.find(bound_.launch().block_of(earlier.thread));
    if (releases == releases_.end()) return false;
    const auto own = acquired_.find(thread);
    const auto includes = [](const Acquired& acquired, const Release& release) {
        const auto known = acquired.find(release.address);
        return known != acquired.end() && known->second > release.sequence;
    };
    const auto first = std::ranges::upper_bound(releases->second, earlier.time, {}, &Release::time);
    return std::any_of(first, releases->second.end(), [&](const Release& release) {
        return publishes(release, earlier) &&
               (includes(acquired_by_block_, release) || (own != acquired_.end() && includes(own->second, release)));
    });
}

}  // namespace warplens
