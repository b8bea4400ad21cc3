#include "analysis/checks/traffic.h"

#include <algorithm>

namespace warplens {
namespace {

struct Addresses {
    std::array<u64, warp_size> values;
    size_t count = 0;
    [[nodiscard]] std::span<const u64> all() const { return {values.data(), count}; }
};

/// In ascending order. Most warps' addresses come that way, and need no sorting.
Addresses distinct_addresses(const Region& region, Mask lanes, const std::array<i64, warp_size>& offsets) {
    Addresses addresses{};
    bool ascending = true;
    for (const u32 lane : Lanes{lanes}) {
        const u64 address = static_cast<u64>(offsets[lane]) + region.arena_offset;
        if (addresses.count > 0 && address == addresses.values[addresses.count - 1]) continue;
        ascending = ascending && (addresses.count == 0 || address > addresses.values[addresses.count - 1]);
        addresses.values[addresses.count++] = address;
    }
    if (!ascending) {
        const std::span<u64> used(addresses.values.data(), addresses.count);
        std::ranges::sort(used);
        addresses.count -= std::ranges::unique(used).size();
    }
    return addresses;
}

u64 sectors_of(const Addresses& addresses) {
    u64 sectors = 0;
    u64 previous = ~u64{0};
    for (const u64 address : addresses.all()) {
        sectors += address / sector_bytes != previous ? 1 : 0;
        previous = address / sector_bytes;
    }
    return sectors;
}

/// A bank serves one word in each wavefront, to however many lanes want it.
u64 wavefronts_of(const Addresses& addresses, u32 bytes) {
    std::array<u8, bank_count> words{};
    u64 previous = ~u64{0};
    for (const u64 address : addresses.all()) {
        const u64 word = address / bank_bytes;
        if (word == previous) continue;
        previous = word;
        for (u64 part = 0; part < divide_up(bytes, bank_bytes); ++part) ++words[(word + part) % bank_count];
    }
    return std::ranges::max(words);
}

/// Whether lanes 1 or 2 apart always share an address, which lets wide loads serve twice the lanes at once.
bool lanes_pair_up(Mask lanes, const std::array<i64, warp_size>& offsets) {
    return std::ranges::any_of(std::array{1U, 2U}, [&](u32 distance) {
        for (const u32 lane : Lanes{lanes}) {
            if (has_lane(lanes, lane ^ distance) && offsets[lane] != offsets[lane ^ distance]) return false;
        }
        return true;
    });
}

}  // namespace

std::optional<Traffic> traffic_of(Space space, AccessKind kind) {
    if (space == Space::global) return writes(kind) ? Traffic::global_store : Traffic::global_load;
    if (space == Space::shared) return writes(kind) ? Traffic::shared_store : Traffic::shared_load;
    return std::nullopt;
}

TrafficCount cost_of(const Region& region, Mask lanes, const std::array<i64, warp_size>& offsets, u32 bytes) {
    const Addresses addresses = distinct_addresses(region, lanes, offsets);
    TrafficCount cost{.requests = 1, .bytes_used = addresses.count * bytes};
    if (region.space == Space::global) {
        cost.transactions = sectors_of(addresses);
    } else if (bytes <= bank_bytes) {
        cost.transactions = wavefronts_of(addresses, bytes);
    } else {
        // Eight-byte accesses are served a half warp at a time, and 16-byte ones a quarter.
        const u32 together = bank_count * bank_bytes / bytes * (lanes_pair_up(lanes, offsets) ? 2 : 1);
        for (u32 first = 0; first < warp_size; first += together) {
            const Mask part = (all_lanes >> (warp_size - together)) << first;
            cost.transactions += wavefronts_of(distinct_addresses(region, lanes & part, offsets), bytes);
        }
    }
    return cost;
}

/// On a GPU each block of a pack has a warp of its own.
TrafficCount TrafficCounter::cost_of_packed(const Access& access) const {
    const u32 width = pack_ == 1 ? warp_size : bound_.launch().block_threads();
    TrafficCount total;
    for (u32 block = 0; block < pack_; ++block) {
        if (const Mask lanes = access.valid() & ((all_lanes >> (warp_size - width)) << (block * width)))
            total += cost_of(bound_.regions[access.region], lanes, access.offset, access.bytes);
    }
    return total;
}

void TrafficCounter::accessed(const Access& access) {
    const Region& region = bound_.regions[access.region];
    const std::optional<Traffic> kind = traffic_of(region.space, access.kind);
    if (!kind || access.valid() == 0) return;
    if (access.site >= sites_.size()) sites_.resize(access.site + 1);
    if (!sites_[access.site]) sites_[access.site] = std::make_unique<Site>();
    Site& site = *sites_[access.site];
    if (site.region != access.region) {
        site.region = access.region;
        site.total = &report_.traffic[{access.at.line, *kind}];
        site.known = 0;
    }
    if (std::exchange(site.pattern, access.pattern) != access.pattern || site.lanes != access.valid()) site.known = 0;
    site.lanes = access.valid();
    const auto alignment =
        static_cast<u32>((access.offset[first_lane(site.lanes)] + region.arena_offset) % sector_bytes);
    if (!has_lane(site.known, alignment)) site.cost_at[alignment] = cost_of_packed(access);
    site.known |= lane_bit(alignment);
    *site.total += site.cost_at[alignment];
}

}  // namespace warplens
