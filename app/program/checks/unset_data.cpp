#include "program/checks/unset_data.h"

namespace warplens {
namespace {

/// AddressSanitizer can watch only the end of such a piece of memory, and not its start alone.
constexpr u64 watched_piece = 8;

}  // namespace

UnsetData::Causes UnsetData::causes_in(AllocationId id, const Runs& runs) {
    Causes causes;
    for (const auto& [cause, spoilt] : spoilt_[id]) {
        if (first_shared(spoilt, runs)) causes.insert(cause);
    }
    return causes;
}

void UnsetData::overwrite(AllocationId id, const Runs& runs, const Causes& causes) {
    if (runs.empty()) return;
    std::map<size_t, Runs>& spoilt = spoilt_[id];
    for (auto& [cause, bytes] : spoilt) {
        if (!causes.contains(cause)) bytes = without(bytes, runs);
    }
    for (const size_t cause : causes) spoilt[cause] = united(spoilt[cause], runs);
    std::erase_if(spoilt, [](const auto& entry) { return entry.second.empty(); });
}

void UnsetData::report(const Causes& causes) {
    for (const size_t cause : causes) {
        if (!log_.is_explained(causes_[cause].input)) log_.add(causes_[cause].finding, causes_[cause].input);
        for (auto& [id, spoilt] : spoilt_) {
            if (spoilt.erase(cause) > 0) log_.explain(id);
        }
    }
}

void UnsetData::begin_launch(const std::vector<SharedFootprint>& footprints, bool is_seen) {
    Causes causes;
    bool writes = false;
    for (const SharedFootprint& footprint : footprints) {
        causes.merge(causes_in(footprint->allocation, footprint->read));
        if (footprint->written.empty()) continue;
        writes = true;
        // The host's reads of pinned and managed memory are not seen.
        is_seen |= memory_.record(footprint->allocation).is_shared();
    }
    // If it writes nothing, that may be what the unset data decided.
    if (is_seen || !writes) {
        report(causes);
    } else {
        of_launch_ = causes;
    }
}

void UnsetData::add_read(ProgramFinding finding, AllocationId input) {
    if (!of_launch_) return log_.add(std::move(finding), input);
    // A loop of launches gives the same cause again and again.
    const auto known = std::ranges::find_if(causes_, [&](const Cause& it) {
        return it.input == input && it.finding.kind == finding.kind && it.finding.line == finding.line;
    });
    of_launch_->insert(known - causes_.begin());
    if (known == causes_.end()) causes_.push_back({log_.placed(std::move(finding)), input});
}

void UnsetData::end_launch(const std::vector<SharedFootprint>& footprints) {
    for (const SharedFootprint& footprint : footprints)
        overwrite(footprint->allocation, footprint->written, of_launch_.value_or(Causes{}));
    of_launch_.reset();
}

void UnsetData::copied(const CopyCall& copy) {
    const std::optional<AllocationId> to = copy.to.allocation;
    Causes causes = copy.from && copy.from->allocation ? causes_in(*copy.from->allocation, copy.from->runs) : Causes{};
    if (!to || memory_.record(*to).is_shared()) report(std::exchange(causes, {}));
    if (to) overwrite(*to, copy.to.runs, causes);
}

void UnsetData::add_holes(ProgramFinding finding, AllocationId source, Runs holes) {
    // The sanitizer tells of each instruction only once, so it would hide that the host overwrites them again.
    if (harmless_copies_.contains(finding.line)) return;
    // A touch of a set neighbour is passed over.
    for (const auto& [first, end] : holes) host_.watch(first, align_up(end, watched_piece) - first, true);
    holes_.push_back({{log_.placed(std::move(finding)), source}, std::move(holes)});
}

void UnsetData::forget_holes(u64 first, u64 end) {
    std::erase_if(holes_, [&](const Holes& holes) {
        const u64 start = holes.runs.front().first;
        const u64 stop = align_up(holes.runs.back().second, watched_piece);
        const bool overlaps = first < stop && start < end;
        if (overlaps) host_.watch(start, stop - start, false);
        return overlaps;
    });
}

// Unset bytes are zeros. Code that the sanitizer does not watch may have put something else there.
bool UnsetData::is_still_unset(const Holes& holes, u64 address) {
    const auto run = std::ranges::upper_bound(holes.runs, address, {}, &Runs::value_type::second);
    std::vector<u8> bytes(std::min(run->second - address, watched_piece));
    if (const std::optional<AllocationId> pinned = memory_.near(address)) {
        memory_[*pinned].read(address - memory_[*pinned].address, bytes);
    } else {
        host_.read(address, bytes);
    }
    return std::ranges::count(bytes, 0) == std::ssize(bytes);
}

bool UnsetData::host_touches(const HostAccess& access) {
    const u64 piece = access.address / watched_piece * watched_piece;
    const auto holes = std::ranges::find_if(
        holes_, [&](const Holes& it) { return first_shared(it.runs, {{piece, piece + watched_piece}}).has_value(); });
    if (holes == holes_.end()) return false;
    const std::optional<u64> touched = first_shared(holes->runs, {{access.address, access.address + access.bytes}});
    if (!touched) return true;

    auto [finding, source] = holes->cause;
    if (access.is_write || !is_still_unset(*holes, *touched)) {
        harmless_copies_.insert(finding.line);
    } else if (!log_.is_explained(source)) {
        finding.related.push_back(access.line);
        finding.message += " " + tr("The host then reads such an element on {}.", log_.name_of(access.line));
        log_.add(std::move(finding), source);
    }
    forget_holes(*touched, *touched + 1);
    return true;
}

}  // namespace warplens
