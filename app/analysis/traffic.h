#pragma once

#include "model/result.h"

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
    TrafficCounter(const Job& job, Verdict& verdict) : job_(job), verdict_(verdict) {}
    void accessed(const Access& access) override;

private:
    const Job& job_;
    Verdict& verdict_;
};

}  // namespace warplens
