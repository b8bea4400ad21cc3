#pragma once

#include "core/run_result.h"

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
    TrafficCounter(const BoundLaunch& bound, CheckReport& report) : bound_(bound), report_(report) {}
    void accessed(const Access& access) override;

private:
    /// An instruction tends to repeat one pattern of addresses, whose cost then depends only on its alignment.
    struct Site {
        alignas(64) std::array<i64, warp_size> pattern{};  ///< Offsets from the first lane's.
        std::array<TrafficCount, sector_bytes> cost_at{};
        Mask known = 0;  ///< The alignments whose cost is in `cost_at`.
        Mask lanes = 0;
        u32 region = 0;
        TrafficCount* total = nullptr;
    };
    const BoundLaunch& bound_;
    CheckReport& report_;
    std::vector<std::unique_ptr<Site>> sites_;
};

}  // namespace warplens
