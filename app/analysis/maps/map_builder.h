#pragma once

#include "analysis/prechecks/claims.h"
#include "core/access_maps.h"

namespace warplens {

/// The access maps while the emulator fills them, from one core or from several.
class MapBuilder {
public:
    /// Read records are handed out to cores in pages of this many, where several cores may read one buffer.
    static constexpr u64 page_records = 1024;

    /// A prechecked run has a GlobalPrecheck, which keeps cores apart in the buffers that may be written.
    MapBuilder(const BoundLaunch& bound, bool prechecked);

    [[nodiscard]] std::span<WriteRecord> writes(size_t buffer) {
        return maps_.data[map_index(buffer, MapKind::writes)].as<WriteRecord>();
    }
    [[nodiscard]] std::span<ReadRecord> reads(size_t buffer) {
        return maps_.data[map_index(buffer, MapKind::reads)].as<ReadRecord>();
    }
    [[nodiscard]] std::span<ThreadRecord> threads() { return maps_.data.back().as<ThreadRecord>(); }

    bool take_page(size_t buffer, u64 page) { return pages_[buffer].take(page, 1); }
    /// False when another thread stands at one of these places of the thread map, and the order of blocks would show.
    bool take_positions(u64 first, u64 count) { return !prechecked_ || positions_.take(first, count); }

    /// Adds what one core has counted: everything but the maps' records. Its totals hold reads, writes and passes,
    /// and a `rewritten` that is 0 unless some element was written twice.
    void add(const AccessMaps& tallies);
    /// `memory` is the launch's memory by region, from which the buffers' values are taken.
    AccessMaps finish(std::vector<Bytes> memory);

private:
    const BoundLaunch& bound_;
    bool prechecked_;
    AccessMaps maps_;
    std::vector<Claims> pages_;
    Claims positions_;
};

}  // namespace warplens
