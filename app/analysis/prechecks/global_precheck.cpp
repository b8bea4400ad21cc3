#include "analysis/prechecks/global_precheck.h"

#include "analysis/prechecks/rerun.h"
#include "base/lane_runs.h"

namespace warplens {
namespace {

bool contains_any(const BitSet& elements, u64 first, u64 count) {
    return elements.size() > 0 && elements.contains_any(first, count);
}

}  // namespace

/// The usual case: the lanes take elements in rising order, and nothing has used any of them.
bool GlobalPrecheck::is_fresh(const Access& access) const {
    const u32 size = bound_.regions[access.region].shape.element_bytes();
    if (access.bytes % size != 0) return false;
    const int shift = std::countr_zero(size);
    const UsedElements& used = usage_.used(access.region);
    bool fresh = true;
    u64 end = 0;
    for_each_run(access.valid(), access.follows, [&](u64 lane, auto lanes) {
        const u64 first = access.offset[lane] >> shift;
        const u64 count = (lanes * access.bytes) >> shift;
        fresh = fresh && first >= end && !contains_any(used.read, first, count) &&
                !contains_any(used.written, first, count);
        end = first + count;
    });
    return fresh;
}

bool GlobalPrecheck::is_own(const Access& access, u64 element, ThreadId thread) const {
    const UsedElements& used = usage_.used(access.region);
    const bool is_written = contains_any(used.written, element, 1);
    const bool has_value =
        bound_.regions[access.region].is_all_set() || (is_written && !has_partial_writes_[access.region]);
    return (has_value || !reads(access.kind)) && (!is_written || maps_.writer(access.region, element) == thread) &&
           (!contains_any(used.read, element, 1) || maps_.reader(access.region, element) == thread);
}

void GlobalPrecheck::accessed(const Access& access) {
    if (access.is_deferred || access.valid() == 0) return;
    const Region& region = bound_.regions[access.region];
    if (!region.is_buffer) throw Rerun(Rerun::Need::exact_checks);
    if ((region.is_all_set() || !reads(access.kind)) && is_fresh(access)) return;

    const u32 size = region.shape.element_bytes();
    if (writes(access.kind) && access.bytes % size != 0) has_partial_writes_[access.region] = true;
    std::array<std::pair<u64, u64>, warp_size> spans{};
    size_t count = 0;
    for (const u32 lane : Lanes{access.valid()}) {
        const auto [first, last] =
            spans[count++] = {access.offset[lane] / size, (access.offset[lane] + access.bytes - 1) / size};
        for (u64 element = first; element <= last; ++element) {
            if (!is_own(access, element, access.at.lane_zero + lane)) throw Rerun(Rerun::Need::exact_checks);
        }
    }
    // The lanes must also keep clear of each other.
    const std::span taken(spans.data(), count);
    std::ranges::sort(taken);
    if (std::ranges::adjacent_find(taken, [](const auto& one, const auto& next) { return next.first <= one.second; }) !=
        taken.end())
        throw Rerun(Rerun::Need::exact_checks);
}

}  // namespace warplens
