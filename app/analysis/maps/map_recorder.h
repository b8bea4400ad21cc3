#pragma once

#include "analysis/maps/map_builder.h"

namespace warplens {

/// Builds from one core's events the same owner maps and tallies that the guards build on a GPU.
class MapRecorder final : public Observer {
public:
    MapRecorder(const BoundLaunch& bound, MapBuilder& builder);

    void block_started(u32 block) override;
    void block_ended() override;
    void accessed(const Access& access) override;
    void assigned(const WarpAt& at, u32 variable, const Row& values) override;
    void stopped(const WarpAt& at, StopCause cause, std::string_view detail) override;

    /// Adds what this core has kept to itself to the builder. Call it once all cores have ended.
    void flush();

    struct WarpState {
        std::array<std::array<u32, warp_size>, 2> position{};
        std::array<Mask, 2> placed{};
        Mask worked = 0;
        Mask strayed = 0;
    };

    /// One buffer's maps, as this core reaches them.
    struct Maps {
        std::span<WriteRecord> writes;
        /// In the builder, or in `spare_pages` where another core came first. Null until the page is needed.
        std::vector<ReadRecord*> read_pages;
        std::map<u64, std::vector<ReadRecord>> spare_pages;
        std::vector<u32> passes;  ///< For each thread of the block.
    };

private:
    void need_page(size_t buffer, u64 page);
    void record_owners(const Access& access, size_t buffer);
    void tally(const Access& access, Mask lanes, bool misaligned);

    const BoundLaunch& bound_;
    MapBuilder& builder_;
    AccessMaps tallies_;
    std::vector<std::optional<size_t>> buffer_of_region_;
    std::vector<Maps> maps_;
    std::vector<WarpState> warps_;
    ThreadId block_start_ = 0;
};

}  // namespace warplens
