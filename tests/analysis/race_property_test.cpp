// Feeds seeded random histories to the race check, and to a brute force that compares every pair of accesses.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "analysis/races/race_check.h"

namespace warplens {
namespace {

constexpr u32 block_threads = 64;
constexpr std::array<u32, 6> actors{0, 1, 2, 3, 32, 33};

struct Past {
    ThreadId thread;
    AccessKind kind;
    u32 region;
    i64 offset;
    u32 bytes;
    u8 value;
};

/// Every thread carries the set of accesses that are known to come before its next one.
class BruteForce {
public:
    void start_block() {
        known_.clear();
        std::erase_if(racy_bytes_, [](const auto& byte) { return byte.first == 2; });
        block_start_ = past_.size();
    }
    void join(const std::vector<ThreadId>& threads) {
        std::set<size_t> all;
        for (const ThreadId thread : threads) all.insert(known_[thread].begin(), known_[thread].end());
        for (const ThreadId thread : threads) known_[thread] = all;
    }
    /// Whether it races at all, and whether it is the first race on one of its bytes.
    std::pair<bool, bool> add(const Past& now) {
        const auto atomic = [](AccessKind kind) {
            return kind == AccessKind::atomic || kind == AccessKind::atomic_read;
        };
        bool races = false;
        bool first = true;
        for (i64 byte = now.offset; byte < now.offset + now.bytes; ++byte)
            first = first && !racy_bytes_.contains({now.region, byte});
        for (size_t index = now.region == 2 ? block_start_ : 0; index < past_.size(); ++index) {
            const Past& old = past_[index];
            const bool overlap =
                old.region == now.region && old.offset < now.offset + now.bytes && now.offset < old.offset + old.bytes;
            const bool same_write =
                old.kind == AccessKind::write && now.kind == AccessKind::write && old.value == now.value;
            const bool conflict =
                (writes(old.kind) || writes(now.kind)) && !(atomic(old.kind) && atomic(now.kind)) && !same_write;
            if (!overlap || !conflict || known_[now.thread].contains(index)) continue;
            races = true;
            for (i64 byte = std::max(old.offset, now.offset);
                 byte < std::min(old.offset + old.bytes, now.offset + now.bytes); ++byte)
                racy_bytes_.insert({now.region, byte});
        }
        known_[now.thread].insert(past_.size());
        past_.push_back(now);
        return {races, races && first};
    }

private:
    std::vector<Past> past_;
    size_t block_start_ = 0;
    std::map<ThreadId, std::set<size_t>> known_;
    std::set<std::pair<u32, i64>> racy_bytes_;
};

struct Tally {
    int racy = 0;
    int clean = 0;
};

void check_history(u32 seed, Tally& tally) {
    std::mt19937 random(seed);
    const auto pick = [&](u32 count) { return static_cast<u32>(random() % count); };
    BoundLaunch bound{.spec = {.launch = {{3}, {block_threads}}}, .syncs_warps = seed % 2 == 0};
    bound.regions = {
        {}, {.space = Space::global, .shape = {.count = 16}}, {.space = Space::shared, .shape = {.count = 16}}};
    Ordering ordering(bound);
    RaceCheck check(bound, ordering);
    BruteForce brute;
    // Each history favours one kind of access, so that long race-free stretches occur.
    const auto usual = static_cast<AccessKind>(pick(4));
    const u32 sync_share = 1 + pick(5);

    for (u32 block = 0; block < 3; ++block) {
        ordering.block_started(block);
        check.block_started(block);
        brute.start_block();
        for (u32 step = pick(30); step > 0; --step) {
            const u32 rank = actors.at(pick(actors.size()));
            WarpAt at{block * block_threads + rank / warp_size * warp_size, rank / warp_size,
                      lane_bit(rank % warp_size), 1};
            if (pick(10) < sync_share) {
                const bool whole_block = !bound.syncs_warps || pick(3) == 0;
                at.lanes |= pick(16);
                std::vector<ThreadId> threads;
                for (const u32 actor : actors) {
                    if (whole_block || (actor / warp_size == at.warp && has_lane(at.lanes, actor % warp_size)))
                        threads.push_back(block * block_threads + actor);
                }
                whole_block ? ordering.barrier_released() : ordering.warp_synced(at);
                brute.join(threads);
                continue;
            }
            const u32 bytes = pick(3) == 0 ? 1U << pick(4) : 4;
            const Past now{at.first_thread(),
                           pick(4) == 0 ? static_cast<AccessKind>(pick(4)) : usual,
                           1 + pick(2),
                           i64{pick(16 / bytes)} * bytes,
                           bytes,
                           static_cast<u8>(pick(5) == 0 ? pick(3) : 0)};
            Access access{.at = at, .kind = now.kind, .region = now.region, .bytes = bytes, .component_bytes = bytes};
            access.offset[rank % warp_size] = now.offset;
            access.data[rank % warp_size].fill(now.value);
            check.accessed(access);
            const auto [races, must_be_reported] = brute.add(now);
            ASSERT_TRUE(races || check.raced_lanes() == 0) << "a false race with seed " << seed;
            ASSERT_TRUE(!must_be_reported || check.raced_lanes() != 0) << "a missed race with seed " << seed;
            ++(races ? tally.racy : tally.clean);
        }
    }
}

TEST(RaceCheck, AgreesWithBruteForce) {
    Tally tally;
    for (u32 seed = 0; seed < 6000 && !HasFatalFailure(); ++seed) check_history(seed, tally);
    EXPECT_GT(tally.racy, 10000);
    EXPECT_GT(tally.clean, 10000);
}

}  // namespace
}  // namespace warplens
