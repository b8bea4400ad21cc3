#include "program/memory/footprint.h"

#include "program/memory/program_memory.h"

namespace warplens {
namespace {

template <class Record>
Runs runs_in(const Bytes& map, const Shape& shape) {
    Runs runs;
    const std::span<const Record> records = map.as<Record>().subspan(margin_before, shape.count);
    const auto is_used = [](const Record& record) { return record.count > 0; };
    for (auto start = std::ranges::find_if(records, is_used); start != records.end();) {
        const auto end = std::find_if_not(start, records.end(), is_used);
        runs.emplace_back((start - records.begin()) * shape.element_bytes(),
                          (end - records.begin()) * shape.element_bytes());
        start = std::find_if(end, records.end(), is_used);
    }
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

std::vector<SharedFootprint> footprints_of(const RunResult& result, const ProgramMemory& memory) {
    std::vector<SharedFootprint> footprints;
    const AccessMaps& maps = result.maps;
    for (size_t buffer = 0; buffer < result.bound().buffers.size(); ++buffer) {
        const Region& region = result.bound().buffer(buffer);
        const BufferTotals& totals = maps.totals[buffer];
        if (totals.reads + totals.writes == 0) continue;
        Footprint footprint{memory.near(region.address).value()};
        if (totals.reads > 0)
            footprint.read = runs_in<ReadRecord>(maps.data[map_index(buffer, MapKind::reads)], region.shape);
        if (totals.writes > 0)
            footprint.written = runs_in<WriteRecord>(maps.data[map_index(buffer, MapKind::writes)], region.shape);
        footprint.changes_values =
            totals.writes > 0 &&
            (!region.is_all_set() ||
             std::memcmp(region.contents->data(), maps.values(buffer).data(), region.shape.bytes()) != 0);
        footprints.push_back(std::make_shared<Footprint>(std::move(footprint)));
    }
    return footprints;
}

}  // namespace warplens
