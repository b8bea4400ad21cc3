#pragma once

#include "launch/run_result.h"

namespace warplens {

constexpr u32 bank_count = 32;
constexpr u32 bank_bytes = 4;

/// Which counter an access to that space feeds. Atomics count as stores.
std::optional<Traffic> traffic_of(Space space, AccessKind kind);

/// The cost of one warp's request, whose lanes each take `bytes` bytes at their offset into `region`.
TrafficCount cost_of(const Region& region, Mask lanes, const std::array<i64, warp_size>& offsets, u32 bytes);

/// Counts requests, sectors and wavefronts for each source line.
class TrafficCounter final : public Observer {
public:
    TrafficCounter(const BoundLaunch& bound, CheckReport& report, u32 pack)
        : bound_(bound), report_(report), pack_(pack) {}
    [[nodiscard]] bool watches(const Region& region) const override {
        return region.space == Space::global || region.space == Space::shared;
    }
    void accessed(const Access& access) override;

private:
    /// An instruction tends to repeat one pattern of addresses, whose cost then depends only on its alignment.
    struct Site {
        u64 pattern = 0;
        std::array<TrafficCount, sector_bytes> cost_at{};
        Mask known = 0;  ///< The alignments whose cost is in `cost_at`.
        Mask lanes = 0;
        u32 region = 0;
        TrafficCount* total = nullptr;
    };

    [[nodiscard]] TrafficCount cost_of_packed(const Access& access) const;

    const BoundLaunch& bound_;
    CheckReport& report_;
    u32 pack_;
    std::vector<std::unique_ptr<Site>> sites_;
};

}  // namespace warplens
