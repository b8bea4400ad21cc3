#pragma once

#include "model/result.h"

namespace warplens {

/// Builds from the emulator's events the same owner maps and tallies that the guards build on a GPU.
class PictureRecorder final : public Observer {
public:
    explicit PictureRecorder(const Job& job);

    void block_started(u32 block) override;
    void block_ended() override;
    void accessed(const Access& access) override;
    void assigned(const WarpAt& at, u32 variable, const Row& values) override;
    void stopped(const WarpAt& at, StopCause cause, std::string_view detail) override;

    /// `memory` is the launch's memory by region, from which the buffers' values are taken.
    Picture finish(std::vector<Bytes> memory);

private:
    struct WarpState {
        Mask worked = 0;
        Mask strayed = 0;
        std::array<Mask, 2> placed{};
        std::array<std::array<u32, warp_size>, 2> position{};
    };

    void record_owners(const Access& access, size_t buffer);
    void tally(const Access& access, Mask lanes, bool misaligned);

    const Job& job_;
    Picture picture_;
    std::vector<std::optional<size_t>> buffer_of_region_;
    std::vector<WarpState> warps_;
    std::vector<u32> passes_;  ///< For each buffer, for each thread of the block.
    ThreadId block_start_ = 0;
};

}  // namespace warplens
