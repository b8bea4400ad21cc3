#include "launch/access_maps.h"

#include <algorithm>

namespace warplens {

namespace {

template <class Record>
BitSet elements_with_records(const Bytes& map, u64 count) {
    BitSet used(count);
    const std::span<const Record> records = map.as<Record>().subspan(margin_before, count);
    const auto is_used = [](const Record& record) { return record.count > 0; };
    for (auto start = std::ranges::find_if(records, is_used); start != records.end();) {
        const auto end = std::find_if_not(start, records.end(), is_used);
        used.insert(start - records.begin(), end - start);
        start = std::find_if(end, records.end(), is_used);
    }
    return used;
}

}  // namespace

u64 map_length(const BoundLaunch& bound, const Region& buffer) {
    constexpr u64 widest_margin = u64{1} << 16;
    const u64 count = buffer.shape.count;
    const u64 threads = bound.refusal ? 0 : bound.launch().threads();
    return margin_before + count + margin_before + std::min(threads > count ? threads - count : 0, widest_margin);
}

std::vector<u64> map_sizes(const BoundLaunch& bound) {
    std::vector<u64> sizes;
    for (const u32 index : bound.buffers) {
        const Region& buffer = bound.regions[index];
        const u64 length = map_length(bound, buffer);
        sizes.insert(sizes.end(), {buffer.shape.bytes(), length * sizeof(WriteRecord), length * sizeof(ReadRecord)});
    }
    sizes.push_back(bound.thread_map.count() * sizeof(ThreadRecord));
    return sizes;
}

void note_used_elements(const BoundLaunch& bound, AccessMaps& maps) {
    for (size_t buffer = maps.used.size(); buffer < bound.buffers.size(); ++buffer) {
        const u64 count = bound.buffer(buffer).shape.count;
        UsedElements& used = maps.used.emplace_back();
        if (maps.totals[buffer].reads > 0)
            used.read = elements_with_records<ReadRecord>(maps.data[map_index(buffer, MapKind::reads)], count);
        if (maps.totals[buffer].writes > 0)
            used.written = elements_with_records<WriteRecord>(maps.data[map_index(buffer, MapKind::writes)], count);
    }
}

void add_bad_accesses(AccessMaps& maps, const BadAccesses& more) {
    const auto known = std::ranges::find_if(maps.bad_accesses, [&](const BadAccesses& bad) {
        return bad.misaligned == more.misaligned && bad.region == more.region && bad.line == more.line;
    });
    if (known == maps.bad_accesses.end()) {
        maps.bad_accesses.push_back(more);
        return;
    }
    known->reads += more.reads;
    known->writes += more.writes;
    if (std::pair(more.thread, more.offset) >= std::pair(known->thread, known->offset)) return;
    known->thread = more.thread;
    known->offset = more.offset;
    known->bytes = more.bytes;
}

void add_stop(AccessMaps& maps, const Stop& more) {
    const auto known = std::ranges::find_if(
        maps.stops, [&](const Stop& stop) { return stop.cause == more.cause && stop.line == more.line; });
    if (known == maps.stops.end()) {
        maps.stops.push_back(more);
    } else {
        known->count += more.count;
        if (more.thread < known->thread) known->detail = more.detail;
        known->thread = std::min(known->thread, more.thread);
    }
}

}  // namespace warplens
