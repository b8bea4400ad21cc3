#pragma once

#include "analysis/prechecks/claims.h"
#include "launch/access_maps.h"

namespace warplens {

/// The records of who wrote and read each element, while the emulator fills them from one core or from several.
class MapBuilder {
public:
    /// Where several cores may use one record, each gets a page of this many to itself.
    static constexpr u64 page_records = 1024;

    /// Unless it `is_drawn`, the thread map stays empty, and so do the read records of what is only read.
    MapBuilder(const BoundLaunch& bound, bool is_parallel, bool is_drawn);

    [[nodiscard]] bool is_drawn() const { return is_drawn_; }

    [[nodiscard]] bool is_parallel() const { return is_parallel_; }
    [[nodiscard]] std::span<WriteRecord> writes(size_t buffer) {
        return data_[map_index(buffer, MapKind::writes)].as<WriteRecord>();
    }
    [[nodiscard]] std::span<ReadRecord> reads(size_t buffer) {
        return data_[map_index(buffer, MapKind::reads)].as<ReadRecord>();
    }
    [[nodiscard]] std::span<ThreadRecord> threads() { return data_.back().as<ThreadRecord>(); }

    /// A page of read records goes to the first core that asks.
    bool take_page(size_t buffer, u64 page) { return pages_[buffer].take(page, 1); }
    /// False when another thread stands at one of these places of the thread map, and the order of blocks would show.
    bool take_positions(u64 first, u64 count) { return !is_parallel_ || positions_.take(first, count); }

    /// Hands the records to `maps`, and completes its totals. Those have the `passes` of all stores so far.
    void finish(AccessMaps& maps);

private:
    const BoundLaunch& bound_;
    bool is_parallel_;
    bool is_drawn_;
    std::vector<Bytes> data_;
    std::vector<Claims> pages_;
    Claims positions_;
};

}  // namespace warplens
