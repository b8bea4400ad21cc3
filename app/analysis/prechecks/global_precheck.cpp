#include "analysis/prechecks/global_precheck.h"

#include "base/lane_runs.h"
#include "platform/wide.h"

namespace warplens {
namespace {

/// One access, as it meets the owners of a buffer's elements.
struct Visit {
    Claims& claims;
    u32* owners;
    u32 fills;      ///< 1 when the access leaves whole elements written.
    u32 must_have;  ///< 1 when it reads elements that start uninitialised.

    /// `count` elements from `first`, whose threads rise by `step` from `thread`.
    [[nodiscard]] bool admits(u64 first, u64 count, ThreadId thread, u32 step) const {
        const bool fresh = !claims.is_taken(first);
        if (fresh) fetch_next(owners + first, count);
        if (fresh && (must_have != 0 || !claims.take(first, count))) return false;
        u32 wrong = 0;
        u32 mine = 2 * (thread + 1);
        for (u64 index = first; index < first + count; ++index, mine += 2 * step) {
            // Atomic, because another core may be about to lose its own claim to this element.
            const std::atomic_ref owner(owners[index]);
            const u32 was = fresh ? mine : owner.load(std::memory_order_relaxed);
            // Another thread owns it, or it is read before it is written.
            wrong |= ((was ^ mine) & ~1U) | (must_have & ~was);
            owner.store(was | fills, std::memory_order_relaxed);
        }
        return wrong == 0;
    }
};

WARPLENS_WIDE bool admits_runs(const Visit& visit, const Access& access, int shift) {
    bool admitted = true;
    for_each_run(access.at.lanes, access.follows, [&](u64 lane, auto count) {
        admitted = admitted &&
                   visit.admits(access.offset[lane] >> shift, count, access.at.lane_zero + static_cast<u32>(lane), 1);
    });
    return admitted;
}

}  // namespace

GlobalPrecheck::GlobalPrecheck(const BoundLaunch& bound) : bound_(bound), shadows_(bound.regions.size()) {
    for (size_t index = 0; index < shadows_.size(); ++index) {
        const Region& region = bound.regions[index];
        if (region.space == Space::global && region.may_be_written)
            shadows_[index] = {Claims(region.shape.count), Bytes(region.shape.count * sizeof(u32))};
    }
}

void GlobalPrecheck::accessed(const Access& access) {
    const Region& region = bound_.regions[access.region];
    if ((access.stray | access.misaligned) != 0) throw NeedsSerialRun();
    if (region.space != Space::global) return;
    if (!region.may_be_written) {
        if (writes(access.kind) || !region.is_all_set()) throw NeedsSerialRun();
        return;
    }
    const u32 size = region.shape.element_bytes();
    const bool whole = access.bytes % size == 0;
    Shadow& shadow = shadows_[access.region];
    const Visit visit{shadow.claims, shadow.owners.as<u32>().data(), writes(access.kind) && whole ? 1U : 0U,
                      reads(access.kind) && !region.is_all_set() ? 1U : 0U};
    if (access.bytes == size) {
        if (!admits_runs(visit, access, std::countr_zero(size))) throw NeedsSerialRun();
        return;
    }
    for (const u32 lane : Lanes{access.at.lanes}) {
        const auto offset = static_cast<u32>(access.offset[lane]);
        const u32 first = offset / size;
        if (!visit.admits(first, (offset + access.bytes - 1) / size - first + 1, access.at.lane_zero + lane, 0))
            throw NeedsSerialRun();
    }
}

}  // namespace warplens
