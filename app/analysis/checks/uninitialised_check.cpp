#include "analysis/checks/uninitialised_check.h"

namespace warplens {
namespace {

constexpr i64 line_bytes = max_access_bytes;
/// Past this many, a read is reported without waiting to see whether a later write races with it.
constexpr u64 most_pending = 1U << 20;

}  // namespace

UninitialisedCheck::UninitialisedCheck(const BoundLaunch& bound, const Ordering& ordering, const RaceCheck& races)
    : bound_(bound), ordering_(ordering), races_(races), shadows_(bound.regions.size()) {
    for (size_t index = 0; index < shadows_.size(); ++index) {
        const Region& region = bound.regions[index];
        const u64 copies = region.space == Space::local ? bound.launch().block_threads() : 1;
        if (!region.contents) shadows_[index].written = Bytes(region.shape.bytes() * copies);
        if (region.set_bytes) shadows_[index].written = Bytes(region.set_bytes->as<u8>());
    }
}

void UninitialisedCheck::block_started(u32 /*block*/) {
    for (size_t index = 0; index < shadows_.size(); ++index) {
        Bytes& written = shadows_[index].written;
        if (bound_.regions[index].space != Space::global && written.size() > 0)
            std::memset(written.data(), 0, written.size());
    }
}

void UninitialisedCheck::block_ended() {
    report_pending(Space::shared);
}

void UninitialisedCheck::accessed(const Access& access) {
    Shadow& shadow = shadows_[access.region];
    if (shadow.written.size() == 0) return;
    const Region& region = bound_.regions[access.region];
    const bool is_local = region.space == Space::local;
    // Copying a struct copies its padding and its unset members too, which is harmless.
    const bool checked = reads(access.kind) && !((is_local || region.holds_structs) && access.only_copied);
    const bool is_atomic = access.kind != AccessKind::read;
    const u64 stride = is_local ? region.shape.bytes() : 0;

    for (const u32 lane : Lanes{access.valid()}) {
        const ThreadId thread = access.at.lane_zero + lane;
        const i64 offset = access.offset[lane];
        u8* const flags = shadow.written.data() + (access.at.warp * warp_size + lane) * stride + offset;
        if (checked && !has_lane(races_.raced_lanes(), lane)) {
            for (u32 skip = 0; skip < access.bytes; skip += access.component_bytes) {
                if (load_bits(flags + skip, access.component_bytes) != 0) continue;
                const Moment moment{thread, ordering_.now()};
                defer(access.region, {moment, access.at.line, offset + skip, access.component_bytes, is_atomic});
                break;
            }
        }
        if (!writes(access.kind)) continue;
        for (u32 skip = 0; skip < access.bytes; skip += access.component_bytes)
            store_bits(flags + skip, ~u64{0}, access.component_bytes);
        if (!shadow.pending.empty()) drop_raced(shadow, thread, offset, access);
    }
}

void UninitialisedCheck::used_unset(const WarpAt& at, u32 variable) {
    const auto [entry, fresh] = unset_variables_.try_emplace({at.line, variable});
    const std::string& name = bound_.variables[variable].name;
    if (fresh) {
        entry->second = {
            .kind = FindingKind::uninitialized_read,
            .count = 0,
            .message = tr("{} uses {} on line {}, but it has been given no value.",
                          capitalised(thread_name(bound_.launch(), at.first_thread())), name, at.line),
            .fix = tr("A variable starts with whatever was there: declare it with a value, as in {} = 0.", name),
            .culprits = {{at.first_thread(), at.line}}};
    }
    entry->second.count += lane_count(at.lanes);
    faulty_blocks_.insert(bound_.launch().block_of(at.lane_zero));
}

void UninitialisedCheck::defer(u32 region, const Read& read) {
    const bool can_race = bound_.regions[region].space != Space::local;
    if (!can_race || pending_count_ >= most_pending) {
        report(region, read);
        return;
    }
    shadows_[region].pending[read.offset / line_bytes].push_back(read);
    ++pending_count_;
}

void UninitialisedCheck::drop_raced(Shadow& shadow, ThreadId writer, i64 offset, const Access& write) {
    const auto reads = shadow.pending.find(offset / line_bytes);
    if (reads == shadow.pending.end()) return;
    pending_count_ -= std::erase_if(reads->second, [&](const Read& read) {
        const bool overlaps = read.offset < offset + write.bytes && offset < read.offset + read.bytes;
        return overlaps && !(read.atomic && write.kind == AccessKind::atomic) &&
               !ordering_.precedes(read.moment, writer);
    });
}

void UninitialisedCheck::report(u32 region, const Read& read) {
    faulty_blocks_.insert(bound_.launch().block_of(read.moment.thread));
    const auto [entry, fresh] = reported_.try_emplace({read.line, bound_.report_order(region)}, read);
    if (fresh) return;
    Read& example = entry->second;
    const u64 count = example.count + 1;
    if (std::pair(read.moment.thread, read.offset) < std::pair(example.moment.thread, example.offset)) example = read;
    example.count = count;
}

void UninitialisedCheck::report_pending(Space space) {
    for (u32 region = 0; region < shadows_.size(); ++region) {
        if (bound_.regions[region].space != space || shadows_[region].pending.empty()) continue;
        for (const auto& [line, reads] : std::exchange(shadows_[region].pending, {})) {
            for (const Read& read : reads) report(region, read);
            pending_count_ -= reads.size();
        }
    }
}

std::vector<Finding> UninitialisedCheck::findings() {
    report_pending(Space::global);
    std::vector<Finding> findings;
    findings.reserve(unset_variables_.size() + reported_.size());
    for (const auto& [key, finding] : unset_variables_) findings.push_back(finding);
    for (const auto& [key, read] : reported_) {
        const u32 index = key.second.second;
        const Region& region = bound_.regions[index];
        const i64 element = element_at(region, read.offset);
        Message fix = tr("Local variables start with whatever was there: give them a value first.");
        if (region.space == Space::global) {
            fix = tr("cudaMalloc does not clear memory: store a value first, or call cudaMemset before the launch.");
        } else if (region.space == Space::shared) {
            fix =
                tr("Shared memory starts with whatever was there: load every cell that is read, the halo and a partly "
                   "filled last block too.");
        }
        findings.push_back({.kind = FindingKind::uninitialized_read,
                            .count = read.count,
                            .message = tr("{} reads {} on line {}, but nothing has been stored there.",
                                          capitalised(thread_name(bound_.launch(), read.moment.thread)),
                                          element_name(region, element), read.line),
                            .fix = fix,
                            .culprits = {{read.moment.thread, read.line}},
                            .region = index,
                            .element = element});
    }
    return findings;
}

}  // namespace warplens
