#include "program/memory/launch_slices.h"

#include <numeric>

namespace warplens {
namespace {

/// With a margin on each side, and as aligned as the whole.
Allocation slice_of(const Allocation& whole, i64 first, i64 end) {
    constexpr i64 margin_bytes = 4096;
    constexpr u64 alignment = 256;
    const u64 unit = std::lcm(alignment, whole.shape.element_bytes());
    const auto size = static_cast<i64>(whole.shape.bytes());
    const u64 start = static_cast<u64>(std::clamp<i64>(first - margin_bytes, 0, size - 1)) / unit * unit;
    const u64 bytes = std::min<u64>(align_up(end - first + 2 * margin_bytes, unit) + unit, size - start);

    Allocation slice = whole;
    slice.address += start;
    slice.reach -= start;
    slice.shape = {whole.shape.type, whole.shape.channels, bytes / whole.shape.element_bytes()};
    slice.contents = slice.set_bytes = nullptr;
    if (whole.contents) slice.write(0, whole.contents->as<u8>().subspan(start, bytes), whole.set_in(start, bytes));
    return slice;
}

}  // namespace

/// As far as a pointer into the array has moved, or else as far as last time, as when an index is passed.
i64 LaunchSlices::next_step(const History& history, AllocationId id, const std::vector<u64>& pointers) const {
    for (size_t index = 0; index < pointers.size(); ++index) {
        const u64 before = history.pointers.at(index);
        if (pointers[index] != before && memory_.near(pointers[index]) == id && memory_.near(before) == id)
            return static_cast<i64>(pointers[index] - before);
    }
    return history.spans.at(id).step;
}

std::vector<Allocation> LaunchSlices::guess(const void* kernel, const std::vector<u64>& pointers) {
    constexpr u64 least_bytes = u64{1} << 16;
    constexpr u64 least_gain = 8;
    constexpr u64 spare_guesses = 4;
    const History& history = histories_[kernel];
    if (history.wrong_guesses > spare_guesses + history.launches / least_gain) return {};

    std::set<AllocationId> sliced;
    u64 saved_bytes = 0;
    for (const auto& [id, span] : history.spans) {
        const u64 bytes = memory_[id].shape.bytes();
        if (bytes < least_bytes || bytes < least_gain * static_cast<u64>(span.end - span.first)) continue;
        sliced.insert(id);
        saved_bytes += bytes;
    }
    if (saved_bytes <= least_gain * history.accessed_bytes) return {};

    std::set<AllocationId> wanted;
    for (const auto& [id, span] : history.spans) wanted.insert(id);
    for (const u64 pointer : pointers) {
        if (const std::optional<AllocationId> id = memory_.near(pointer)) wanted.insert(*id);
    }
    std::vector<Allocation> allocations;
    for (const AllocationId id : wanted) {
        memory_.take_from_host(id);
        if (!sliced.contains(id)) {
            allocations.push_back(memory_[id]);
            continue;
        }
        const Span& span = history.spans.at(id);
        const i64 step = next_step(history, id, pointers);
        allocations.push_back(slice_of(memory_[id], span.first + step, span.end + step));
    }
    return allocations;
}

void LaunchSlices::launched(const void* kernel, const std::vector<u64>& pointers,
                            const std::vector<SharedFootprint>& footprints, u64 accessed_bytes) {
    History& history = histories_[kernel];
    std::map<AllocationId, Span> spans;
    for (const SharedFootprint& footprint : footprints) {
        Span span{.first = std::numeric_limits<i64>::max()};
        for (const Runs* runs : {&footprint->read, &footprint->written}) {
            if (runs->empty()) continue;
            span.first = std::min(span.first, static_cast<i64>(runs->front().first));
            span.end = std::max(span.end, static_cast<i64>(runs->back().second));
        }
        if (span.end == 0) continue;
        if (const auto before = history.spans.find(footprint->allocation); before != history.spans.end())
            span.step = span.first - before->second.first;
        spans[footprint->allocation] = span;
    }
    history = {pointers, std::move(spans), accessed_bytes, history.launches + 1, history.wrong_guesses};
}

}  // namespace warplens
