#include "program/memory/launch_slices.h"

#include <numeric>

namespace warplens {
namespace {

/// With a margin on each side, and as aligned as the whole.
Allocation slice_of(const Allocation& whole, u64 first, u64 end) {
    constexpr u64 margin_bytes = 4096;
    constexpr u64 alignment = 256;
    const u64 unit = std::lcm(alignment, whole.shape.element_bytes());
    const u64 start = (first - std::min(first, margin_bytes)) / unit * unit;
    const u64 bytes = std::min(align_up(end + margin_bytes, unit), whole.shape.bytes()) - start;

    Allocation slice = whole;
    slice.address += start;
    slice.reach -= start;
    slice.shape = {whole.shape.type, whole.shape.channels, bytes / whole.shape.element_bytes()};
    slice.contents = slice.set_bytes = nullptr;
    if (whole.contents) slice.write(0, whole.contents->as<u8>().subspan(start, bytes), whole.set_in(start, bytes));
    return slice;
}

}  // namespace

LaunchSlices::Spans LaunchSlices::worth_slicing(const History& history) const {
    constexpr u64 least_bytes = u64{1} << 16;
    constexpr u64 least_gain = 16;
    constexpr u64 spare_failures = 4;
    if (history.failures > spare_failures + history.launches / least_gain) return {};
    Spans spans;
    u64 saved_bytes = 0;
    for (const auto& [id, span] : history.spans) {
        const u64 bytes = memory_[id].shape.bytes();
        if (bytes < least_bytes || bytes < least_gain * (span.second - span.first)) continue;
        spans[id] = span;
        saved_bytes += bytes;
    }
    return saved_bytes > least_gain * history.accessed_bytes ? spans : Spans();
}

bool LaunchSlices::follow(const RunResult& result, Spans& spans) const {
    const Spans before = spans;
    for (const BadAccesses& bad : result.maps.bad_accesses) {
        const u64 address = result.bound().regions[bad.region].address + bad.offset;
        const std::optional<AllocationId> id = memory_.near(address);
        if (!id || !spans.contains(*id)) return false;
        const u64 offset = address - memory_[*id].address;
        if (offset >= memory_[*id].shape.bytes()) return false;
        const u64 length = before.at(*id).second - before.at(*id).first;
        spans[*id] = {offset - std::min(offset, length), offset + length};
    }
    return !result.maps.bad_accesses.empty() && result.maps.stops.empty();
}

std::optional<RunResult> LaunchSlices::try_launch(const void* kernel, const std::vector<u64>& pointers,
                                                  const std::function<RunResult(std::vector<Allocation>)>& run) {
    constexpr int most_tries = 3;
    History& history = histories_[kernel];
    Spans spans = worth_slicing(history);
    if (spans.empty()) return std::nullopt;

    std::set<AllocationId> wanted;
    for (const auto& [id, span] : history.spans) wanted.insert(id);
    for (const u64 pointer : pointers) {
        if (const std::optional<AllocationId> id = memory_.near(pointer)) wanted.insert(*id);
    }
    for (const AllocationId id : wanted) memory_.take_from_host(id);
    for (int tries = 0; tries < most_tries; ++tries) {
        std::vector<Allocation> allocations;
        allocations.reserve(wanted.size());
        for (const AllocationId id : wanted)
            allocations.push_back(spans.contains(id) ? slice_of(memory_[id], spans[id].first, spans[id].second)
                                                     : memory_[id]);
        RunResult result = run(std::move(allocations));
        // On a GPU the values are its own, and the findings the emulator's.
        if (result.report.findings.empty() && result.maps.bad_accesses.empty() && result.maps.stops.empty())
            return result;
        if (!follow(result, spans)) break;
    }
    ++history.failures;
    return std::nullopt;
}

void LaunchSlices::launched(const void* kernel, const std::vector<SharedFootprint>& footprints, u64 accessed_bytes) {
    History& history = histories_[kernel];
    history.spans.clear();
    for (const SharedFootprint& footprint : footprints) history.spans[footprint->allocation] = footprint->span();
    history.accessed_bytes = accessed_bytes;
    ++history.launches;
}

}  // namespace warplens
