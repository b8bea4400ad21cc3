#include "program/memory/footprint.h"

#include "compiler/kernel_cache.h"
#include "program/memory/program_memory.h"

namespace warplens {
namespace {

Runs runs_in(const BitSet& elements, u64 size, u64 start) {
    Runs runs;
    elements.for_runs([&](u64 first, u64 end) { runs.emplace_back(start + first * size, start + end * size); });
    return runs;
}

}  // namespace

void extend(Runs& runs, u64 first, u64 end) {
    if (!runs.empty() && runs.back().second >= first) {
        runs.back().second = end;
    } else {
        runs.emplace_back(first, end);
    }
}

u64 bytes_in(const Runs& runs) {
    u64 bytes = 0;
    for (const auto& [first, end] : runs) bytes += end - first;
    return bytes;
}

Runs united(const Runs& one, const Runs& other) {
    Runs runs;
    runs.reserve(one.size() + other.size());
    for (auto a = one.begin(), b = other.begin(); a != one.end() || b != other.end();) {
        const auto [first, end] = b == other.end() || (a != one.end() && a->first < b->first) ? *a++ : *b++;
        extend(runs, first, runs.empty() ? end : std::max(end, runs.back().second));
    }
    return runs;
}

Runs without(const Runs& whole, const Runs& part) {
    Runs rest;
    auto cut = part.begin();
    for (auto [first, end] : whole) {
        for (; cut != part.end() && cut->first < end; ++cut) {
            if (first < cut->first) rest.emplace_back(first, cut->first);
            first = std::max(first, cut->second);
            if (first > end) break;  // It reaches into the next run too.
        }
        if (first < end) rest.emplace_back(first, end);
    }
    return rest;
}

std::optional<u64> first_shared(const Runs& one, const Runs& other) {
    auto a = one.begin();
    auto b = other.begin();
    while (a != one.end() && b != other.end()) {
        if (a->second <= b->first) {
            ++a;
        } else if (b->second <= a->first) {
            ++b;
        } else {
            return std::max(a->first, b->first);
        }
    }
    return std::nullopt;
}

std::pair<u64, u64> Footprint::span() const {
    if (read.empty() && written.empty()) return {};
    const Runs& one = read.empty() ? written : read;
    const Runs& other = written.empty() ? read : written;
    return {std::min(one.front().first, other.front().first), std::max(one.back().second, other.back().second)};
}

std::vector<SharedFootprint> footprints_of(const RunResult& result, const ProgramMemory& memory) {
    std::vector<SharedFootprint> footprints;
    const AccessMaps& maps = result.maps;
    for (size_t buffer = 0; buffer < result.bound().buffers.size(); ++buffer) {
        const Region& region = result.bound().buffer(buffer);
        const BufferTotals& totals = maps.totals[buffer];
        if (totals.reads + totals.writes == 0) continue;
        Footprint footprint{memory.near(region.address).value()};
        const u64 start = region.address - memory[footprint.allocation].address;  // Not 0 for a slice.
        footprint.read = runs_in(maps.used[buffer].read, region.shape.element_bytes(), start);
        footprint.written = runs_in(maps.used[buffer].written, region.shape.element_bytes(), start);
        if (const auto& atomics = result.report.atomic_elements;
            atomics && !result.report.sample && !result.bound().has_fences) {
            if (const auto elements = atomics->find(result.bound().buffers[buffer]); elements != atomics->end())
                footprint.atomic = runs_in(elements->second, region.shape.element_bytes(), start);
        } else if (result.bound().kernel->flat.has_atomics()) {
            footprint.atomic = united(footprint.read, footprint.written);
        }
        footprint.changes_values =
            totals.writes > 0 &&
            (!region.is_all_set() ||
             std::memcmp(region.contents->data(), maps.values(buffer).data(), region.shape.bytes()) != 0);
        footprints.push_back(std::make_shared<Footprint>(std::move(footprint)));
    }
    return footprints;
}

std::map<AllocationId, Runs> undefined_results(const RunResult& result, const ProgramMemory& memory) {
    const CheckReport& report = result.report;
    std::map<AllocationId, Runs> undefined;
    if (report.undefined_bytes.empty() && !report.is_steered_by_undefined) return undefined;
    for (size_t buffer = 0; buffer < result.bound().buffers.size(); ++buffer) {
        const Region& region = result.bound().buffer(buffer);
        const auto marks = report.undefined_bytes.find(result.bound().buffers[buffer]);
        const bool has_marks = marks != report.undefined_bytes.end();
        if (!has_marks && !(report.is_steered_by_undefined && region.may_be_written)) continue;
        const BitSet& written = result.maps.used[buffer].written;
        const AllocationId id = memory.near(region.address).value();
        const u64 start = region.address - memory[id].address;
        for (u64 byte = 0; byte < region.shape.bytes(); ++byte) {
            const bool is_written = written.size() > 0 && written.contains(byte / region.shape.element_bytes());
            // Outside a sample, it is not known which results are sound.
            const bool is_undefined =
                is_written ? report.sample || (has_marks && marks->second[byte]) : report.is_steered_by_undefined;
            if (is_undefined) extend(undefined[id], start + byte, start + byte + 1);
        }
    }
    return undefined;
}

}  // namespace warplens
