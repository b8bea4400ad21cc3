#pragma once

#include "analysis/maps/map_builder.h"
#include "analysis/maps/usage_recorder.h"

namespace warplens {

/// Builds from one core's events the same records that the guards build on a GPU.
class MapRecorder final : public Observer {
public:
    /// `usage` hears of the same events.
    MapRecorder(const BoundLaunch& bound, MapBuilder& builder, const UsageRecorder& usage, u32 pack);

    void block_started(u32 block) override;
    void block_ended() override;
    [[nodiscard]] bool watches(const Region& region) const override { return region.is_buffer; }
    void accessed(const Access& access) override;
    void assigned(const WarpAt& at, u32 variable, const Row& values) override;

    /// Neighbouring threads that read neighbouring elements of a buffer, or all the same one, with no fault.
    struct Reads {
        ThreadId first_thread = 0;
        u32 threads = 0;
        bool is_one_element = false;
        u64 first_element = 0;
        u64 rounds = 1;
        i64 step = 0;  ///< How many elements further on each round is.
    };
    /// A quicker way than `accessed`.
    void record(u32 region, const Reads& reads);

    /// For an element that this core has written, the last thread to do so. For one that it has read, the highest.
    [[nodiscard]] ThreadId writer(u32 region, u64 element) const;
    [[nodiscard]] ThreadId reader(u32 region, u64 element) const;

    /// Adds what this core has kept to itself to the builder, and its passes to `totals`. Call it once all have ended.
    void flush(std::vector<BufferTotals>& totals);

    struct WarpState {
        std::array<std::array<u32, warp_size>, 2> position{};
        std::array<Mask, 2> placed{};
    };

    /// One buffer's maps, as this core reaches them.
    struct Maps {
        size_t buffer = 0;
        std::span<WriteRecord> writes;
        /// In the builder, or in `spare_reads` where another core came first. Null until the page is needed.
        std::vector<ReadRecord*> read_pages;
        std::map<u64, std::vector<ReadRecord>> spare_reads;
        /// For what several cores may write without a conflict: deferred atomics, and strays in the margins.
        std::vector<std::vector<WriteRecord>> spare_writes;
        std::vector<u32> passes;  ///< For each thread of the block.
        bool has_reads = true;
        bool has_passes = false;  ///< Some of those are not 0.
        u32 most_passes = 0;
    };

private:
    ReadRecord& read_record(Maps& maps, u64 place) {
        ReadRecord* const page = maps.read_pages[place / MapBuilder::page_records];
        return (page != nullptr ? page : take_page(maps, place))[place % MapBuilder::page_records];
    }
    ReadRecord* take_page(Maps& maps, u64 place);
    void note_reads(Maps& maps, const Reads& reads);
    void record_reads(Maps& maps, const Access& access);
    static WriteRecord& spare_record(Maps& maps, u64 place);
    void record_lanes(const Access& access);
    void record_in_one_page(const Access& access);

    const BoundLaunch& bound_;
    MapBuilder& builder_;
    const UsageRecorder& usage_;
    u32 pack_;
    std::vector<Maps> maps_;  ///< By region.
    std::vector<u32> ranks_;  ///< Of each thread of a pack, in its own block.
    std::vector<WarpState> warps_;
    ThreadId block_start_ = 0;
    u32 threads_ = 0;
};

}  // namespace warplens
