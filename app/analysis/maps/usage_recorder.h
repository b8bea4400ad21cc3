#pragma once

#include "launch/access_maps.h"

namespace warplens {

/// What every run keeps of one core's events, however few checks it has: which elements were used, which accesses went
/// wrong, and which threads were idle or stopped.
class UsageRecorder final : public Observer {
public:
    struct Rules {
        bool shares_inputs = false;  ///< The arrays that seem to be only read have not been copied.
        bool is_parallel = false;    ///< Other cores run other blocks.
        u32 pack = 1;
    };
    struct WarpUse {
        Mask worked = 0;
        Mask strayed = 0;
    };

    /// It throws Rerun before an access that the rules do not allow.
    UsageRecorder(const BoundLaunch& bound, Rules rules);

    void block_started(u32 block) override;
    void block_ended() override;
    void accessed(const Access& access) override;
    void stopped(const WarpAt& at, StopCause cause, std::string_view detail) override;

    /// Where the caller notes a load or store itself.
    struct PlainUse {
        BitSet* elements = nullptr;  ///< Null where there is nothing to mark.

        u64* count = nullptr;
    };
    /// A quicker way than `accessed`, for an access with no fault. Absent unless each lane takes one element, and the
    /// region has been used in that way before.
    std::optional<PlainUse> begin_plain_use(u32 region, u32 warp, Mask lanes, u32 bytes, bool stores) {
        RegionUse& use = regions_[region];
        if (use.is_work) warps_[warp].worked |= lanes;
        if (use.element_bytes == 0)
            return stores && use.is_global ? std::nullopt : std::optional(PlainUse{nullptr, &use.reads});
        BitSet& elements = stores ? use.used.written : use.used.read;
        if (bytes != use.element_bytes || elements.size() == 0) return std::nullopt;
        return PlainUse{use.is_all_read && !stores ? nullptr : &elements, stores ? &use.writes : &use.reads};
    }

    [[nodiscard]] const WarpUse& warp(u32 index) const { return warps_[index]; }
    /// So far, by this core, and not counting deferred atomics.
    [[nodiscard]] const UsedElements& used(u32 region) const { return regions_[region].used; }

    /// Takes in another core's. Throws Rerun if one has written an element that the other has used.
    void add(UsageRecorder&& other);
    /// Takes in what the same core did in other blocks.
    void join(UsageRecorder&& other);
    /// The maps without their data. Throws Rerun if an element has had both a deferred atomic and another access.
    AccessMaps finish();

private:
    struct RegionUse {
        UsedElements used;
        BitSet updated;  ///< By deferred atomics.
        u64 reads = 0;
        u64 writes = 0;
        u32 element_bytes = 0;  ///< 0 for a region that is no buffer.
        int shift = -1;         ///< Its logarithm, where that is whole.
        bool is_work = false;
        bool is_global = false;
        bool is_all_read = false;
        bool is_all_updated = false;
        u64 first_unread = 0;
        bool may_be_written = true;
    };

    void note_faults(const Access& access);
    void tally(const Access& access, Mask lanes, bool misaligned);
    void mark(BitSet& elements, const Access& access) const;

    const BoundLaunch& bound_;
    Rules rules_;
    AccessMaps maps_;
    std::vector<RegionUse> regions_;
    std::vector<WarpUse> warps_;
    u32 threads_ = 0;
};

}  // namespace warplens
