#include "analysis/maps/usage_recorder.h"

#include "analysis/prechecks/rerun.h"
#include "base/lane_runs.h"
#include "platform/wide.h"

namespace warplens {
namespace {

WARPLENS_WIDE void mark_runs(BitSet& elements, const Access& access, int shift) {
    constexpr u32 lanes_in_long_runs = 16;
    if (lane_count(access.follows | access.repeats) < lanes_in_long_runs && access.bytes >> shift <= 1) {
        // Scattered lanes mostly find their bits set already, and looking costs less than setting.
        for (const u32 lane : Lanes{access.valid()}) {
            if (!elements.contains(access.offset[lane] >> shift)) elements.insert(access.offset[lane] >> shift, 1);
        }
        return;
    }
    for_each_run(access.valid(), access.follows | access.repeats, [&](u64 lane, auto count) {
        const u64 first = access.offset[lane] >> shift;
        elements.insert(first, ((access.offset[lane + count - 1] + access.bytes - 1) >> shift) - first + 1);
    });
}

/// Counting each lane's for itself.
WARPLENS_WIDE u64 elements_in(const Access& access, u32 element_bytes, int shift) {
    if (shift >= 0) return u64{lane_count(access.valid())} * std::max(access.bytes >> shift, 1U);
    u64 count = 0;
    for (const u32 lane : Lanes{access.valid()})
        count += (access.offset[lane] + access.bytes - 1) / element_bytes - access.offset[lane] / element_bytes + 1;
    return count;
}

}  // namespace

UsageRecorder::UsageRecorder(const BoundLaunch& bound, Rules rules)
    : bound_(bound),
      rules_(rules),
      regions_(bound.regions.size()),
      warps_(bound.refusal ? 0 : bound.launch().block_warps()) {
    for (size_t index = 0; index < regions_.size(); ++index) {
        const Region& region = bound.regions[index];
        RegionUse& use = regions_[index];
        use.is_work = region.space == Space::global || region.space == Space::shared || region.space == Space::nowhere;
        use.is_global = region.space == Space::global;
        use.may_be_written = !use.is_global || region.may_be_written || !rules.shares_inputs;
        if (!region.is_buffer) continue;
        use.element_bytes = region.shape.element_bytes();
        if (std::has_single_bit(use.element_bytes)) use.shift = std::countr_zero(use.element_bytes);
    }
}

void UsageRecorder::block_started(u32 block) {
    threads_ = threads_in_pack(bound_.launch(), block, rules_.pack);
    std::ranges::fill(warps_, WarpUse{});
}

void UsageRecorder::block_ended() {
    maps_.threads_run += threads_;
    maps_.threads_idle += threads_;
    for (const WarpUse& warp : warps_) maps_.threads_idle -= lane_count(warp.worked);
    for (const u32 region : bound_.buffers) {
        RegionUse& use = regions_[region];
        constexpr u64 few_elements = 4096;
        if (use.updated.size() > 0 && use.updated.size() <= few_elements && !use.is_all_updated)
            use.is_all_updated = use.updated.find(0, false) == use.updated.size();
        if (use.reads < use.used.read.size() || use.used.read.size() == 0) continue;
        use.first_unread = use.used.read.find(use.first_unread, false);
        use.is_all_read = use.first_unread == use.used.read.size();
    }
}

void UsageRecorder::mark(BitSet& elements, const Access& access) const {
    const RegionUse& use = regions_[access.region];
    if (elements.size() == 0) elements = BitSet(bound_.regions[access.region].shape.count);
    if (use.shift >= 0) {
        mark_runs(elements, access, use.shift);
        return;
    }
    for (const u32 lane : Lanes{access.valid()}) {
        const u64 first = access.offset[lane] / use.element_bytes;
        elements.insert(first, (access.offset[lane] + access.bytes - 1) / use.element_bytes - first + 1);
    }
}

void UsageRecorder::accessed(const Access& access) {
    RegionUse& use = regions_[access.region];
    if (use.is_work) warps_[access.at.warp].worked |= access.at.lanes;
    if ((access.stray | access.misaligned) != 0) {
        note_faults(access);
        if (access.valid() == 0) return;
    }
    if (access.kind != AccessKind::read || access.polls) {
        if (writes(access.kind) && !use.may_be_written) throw Rerun(Rerun::Need::writable_inputs);
        // Threads that talk to each other through global memory would only waste a parallel run.
        const bool talks = access.polls || (access.kind != AccessKind::write && !access.is_deferred);
        if (rules_.is_parallel && (talks || use.element_bytes == 0) && use.is_global)
            throw Rerun(Rerun::Need::one_core);
    }
    if (use.element_bytes == 0) return;

    const u64 count = elements_in(access, use.element_bytes, use.shift);
    use.reads += reads(access.kind) ? count : 0;
    use.writes += writes(access.kind) ? count : 0;
    if (access.is_deferred) {
        if (!use.is_all_updated) mark(use.updated, access);
        return;
    }
    if (reads(access.kind)) mark(use.used.read, access);
    if (writes(access.kind)) mark(use.used.written, access);
}

void UsageRecorder::note_faults(const Access& access) {
    warps_[access.at.warp].strayed |= access.stray;
    if (access.stray != 0) tally(access, access.stray, false);
    if (access.misaligned != 0) tally(access, access.misaligned, true);
}

void UsageRecorder::tally(const Access& access, Mask lanes, bool misaligned) {
    const u32 lane = first_lane(lanes);
    add_bad_accesses(maps_, {.misaligned = misaligned,
                             .region = access.region,
                             .line = access.at.line,
                             .bytes = access.bytes,
                             .reads = writes(access.kind) ? 0 : lane_count(lanes),
                             .writes = writes(access.kind) ? lane_count(lanes) : 0,
                             .thread = access.at.lane_zero + lane,
                             .offset = access.offset[lane]});
}

void UsageRecorder::stopped(const WarpAt& at, StopCause cause, std::string_view detail) {
    add_stop(maps_, {cause, at.line, at.first_thread(), lane_count(at.lanes), std::string(detail)});
}

void UsageRecorder::add(UsageRecorder&& other) {
    for (size_t index = 0; index < regions_.size(); ++index) {
        const UsedElements& own = regions_[index].used;
        const UsedElements& more = other.regions_[index].used;
        if (own.written.overlaps(more.written) || own.written.overlaps(more.read) || own.read.overlaps(more.written))
            throw Rerun(Rerun::Need::one_core);
    }
    join(std::move(other));
}

void UsageRecorder::join(UsageRecorder&& other) {
    maps_.threads_run += other.maps_.threads_run;
    maps_.threads_idle += other.maps_.threads_idle;
    for (const BadAccesses& bad : other.maps_.bad_accesses) add_bad_accesses(maps_, bad);
    for (const Stop& stop : other.maps_.stops) add_stop(maps_, stop);
    for (size_t index = 0; index < regions_.size(); ++index) {
        RegionUse& own = regions_[index];
        RegionUse& more = other.regions_[index];

        own.used.read.insert(std::move(more.used.read));
        own.used.written.insert(std::move(more.used.written));
        own.updated.insert(std::move(more.updated));
        own.reads += more.reads;
        own.writes += more.writes;
    }
}

AccessMaps UsageRecorder::finish() {
    for (const u32 region : bound_.buffers) {
        RegionUse& use = regions_[region];
        if (use.updated.overlaps(use.used.read) || use.updated.overlaps(use.used.written))
            throw Rerun(Rerun::Need::one_core);
        use.updated.for_runs([&](u64 first, u64 end) {
            if (use.used.read.size() == 0) use.used.read = BitSet(use.updated.size());
            use.used.read.insert(first, end - first);
        });
        use.used.written.insert(std::move(use.updated));
        maps_.totals.push_back(
            {.written = use.used.written.count(),
             .reads = use.reads,
             .writes = use.writes,
             .from_first_hole = bound_.regions[region].shape.count - use.used.written.find(0, false)});
        maps_.used.push_back(std::move(use.used));
    }
    std::ranges::sort(maps_.stops, {}, [](const Stop& stop) { return std::pair(stop.thread, stop.line); });
    return std::move(maps_);
}

}  // namespace warplens
