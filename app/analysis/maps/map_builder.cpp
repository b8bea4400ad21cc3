#include "analysis/maps/map_builder.h"

namespace warplens {

MapBuilder::MapBuilder(const BoundLaunch& bound, bool prechecked) : bound_(bound), prechecked_(prechecked) {
    for (const u64 size : map_sizes(bound)) {
        // finish() moves the values in from the launch's memory, so they need no room here.
        const bool holds_values =
            maps_.data.size() < thread_map_index(bound) && maps_.data.size() % maps_per_buffer == 0;
        maps_.data.emplace_back(holds_values ? 0 : size);
    }
    maps_.totals.resize(bound.buffers.size());
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer)
        pages_.emplace_back(divide_up(reads(buffer).size(), page_records));
    if (prechecked && bound.thread_map.by_position) positions_ = Claims(bound.thread_map.count());
}

void MapBuilder::add(const AccessMaps& tallies) {
    maps_.threads_run += tallies.threads_run;
    maps_.threads_idle += tallies.threads_idle;
    for (const BadAccesses& bad : tallies.bad_accesses) add_bad_accesses(maps_, bad);
    for (const Stop& stop : tallies.stops) add_stop(maps_, stop);
    for (size_t buffer = 0; buffer < maps_.totals.size(); ++buffer) {
        BufferTotals& totals = maps_.totals[buffer];
        const BufferTotals& more = tallies.totals[buffer];
        totals.reads += more.reads;
        totals.writes += more.writes;
        totals.rewritten += more.rewritten;
        totals.passes = std::max(totals.passes, more.passes);
    }
}

AccessMaps MapBuilder::finish(std::vector<Bytes> memory) {
    for (size_t buffer = 0; buffer < bound_.buffers.size(); ++buffer) {
        maps_.data[map_index(buffer, MapKind::values)] = std::move(memory[bound_.buffers[buffer]]);
        const u64 count = bound_.buffer(buffer).shape.count;
        BufferTotals& totals = maps_.totals[buffer];
        // A buffer that was not written, or had every element written once, needs no look at its maps.
        if (maps_.bad_accesses.empty() && totals.rewritten == 0 && (totals.writes == 0 || totals.writes == count)) {
            totals.written = totals.writes;
            totals.from_first_hole = count - totals.writes;
            continue;
        }
        BufferTotals added{};
        const std::span<const WriteRecord> written = writes(buffer);
        const std::span<const ReadRecord> read = reads(buffer);
        for (u64 index = 0; index < written.size(); ++index)
            add_record(added, written[index], read[index], index, count);
        totals = added;
    }
    return std::move(maps_);
}

}  // namespace warplens
