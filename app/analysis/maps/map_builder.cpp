#include "analysis/maps/map_builder.h"

namespace warplens {

MapBuilder::MapBuilder(const BoundLaunch& bound, bool is_parallel, bool is_drawn)
    : bound_(bound), is_parallel_(is_parallel), is_drawn_(is_drawn) {
    std::vector<u64> sizes = map_sizes(bound);
    if (!is_drawn) sizes.back() = 0;
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        sizes[map_index(buffer, MapKind::values)] = 0;  // They are the launch's memory itself.
        u64& reads_size = sizes[map_index(buffer, MapKind::reads)];
        if (!is_drawn && !bound.buffer(buffer).may_be_written && bound.buffer(buffer).is_all_set()) reads_size = 0;
        pages_.emplace_back(divide_up(reads_size / sizeof(ReadRecord), page_records));
    }
    for (const u64 size : sizes) data_.emplace_back(size);
    if (is_parallel && bound.thread_map.by_position) positions_ = Claims(bound.thread_map.count());
}

void MapBuilder::finish(AccessMaps& maps) {
    for (size_t buffer = 0; buffer < bound_.buffers.size(); ++buffer) {
        const u64 count = bound_.buffer(buffer).shape.count;
        const std::span<WriteRecord> written = writes(buffer);
        BufferTotals& totals = maps.totals[buffer];
        if (totals.writes > totals.written) {
            totals.passes = 0;
            const u32 stores = bound_.buffer(buffer).stores_an_element;
            maps.used[buffer].written.for_runs([&](u64 first, u64 end) {
                for (WriteRecord& record : written.subspan(first + margin_before, end - first)) {
                    if (stores > 1) count_whole_elements(record, stores);
                    totals.rewritten += record.count > 1 ? 1 : 0;
                    totals.passes = std::max<u64>(totals.passes, record.pass + 1);
                }
            });
        }
        if (!is_drawn_ || std::ranges::count(maps.bad_accesses, bound_.buffers[buffer], &BadAccesses::region) == 0)
            continue;
        for (u64 index = 0; index < written.size(); index += index + 1 == margin_before ? count + 1 : 1)
            add_record(totals, written[index], reads(buffer)[index], index, count);
    }
    maps.data = std::move(data_);
}

}  // namespace warplens
