#include "analysis/checks/traffic.h"
#include "platform/wide.h"

#include <algorithm>

namespace warplens {
namespace {

/// The places of a warp's accesses, in bytes from an aligned start.
struct Places {
    const std::array<i64, warp_size>& offsets;
    u64 start = 0;

    [[nodiscard]] u64 unit_of(u32 lane, int shift) const { return (static_cast<u64>(offsets[lane]) + start) >> shift; }
};

/// One lane for each distinct unit of `1 << shift` bytes that `lanes` use.
WARPLENS_WIDE Mask distinct_lanes(const Places& places, Mask lanes, int shift) {
    constexpr u64 table_size = 4096;
    std::array<u8, table_size> table;  // Only entries that have been written are read.
    Mask distinct = 0;
    // Each round settles the lanes whose unit has won its entry of the table.
    for (Mask left = lanes; left != 0;) {
        const auto entry = [&](u32 lane) -> u8& {
            const u64 unit = places.unit_of(lane, shift);
            return table[(unit ^ (unit / table_size)) % table_size];
        };
        for (const u32 lane : Lanes{left}) entry(lane) = static_cast<u8>(lane);
        for (const u32 lane : Lanes{std::exchange(left, 0)}) {
            const u32 winner = entry(lane);
            distinct |= static_cast<Mask>(winner == lane) << lane;
            left |= static_cast<Mask>(places.unit_of(winner, shift) != places.unit_of(lane, shift)) << lane;
        }
    }
    return distinct;
}

/// A bank serves one word in each wavefront, to however many lanes want it. Lanes that take one word each must
/// already be distinct.
u64 wavefronts_of(const Places& places, Mask lanes, u32 bytes) {
    constexpr int shift = std::countr_zero(bank_bytes);
    std::array<u8, bank_count> words{};
    // A wider access takes as many whole groups of banks, so its first word stands for the rest.
    for (const u32 lane : Lanes{bytes == bank_bytes ? lanes : distinct_lanes(places, lanes, shift)})
        ++words[places.unit_of(lane, shift) % bank_count];
    return std::ranges::max(words);
}

/// The 4-byte words that a warp uses in a small array, such as a histogram's bins, at a bit each.
using WordSet = std::array<u64, 16>;

/// `size` is where the array ends, in bytes.
WARPLENS_WIDE WordSet words_used(const Places& places, Mask lanes, u64 size) {
    alignas(64) std::array<u64, warp_size> groups{};
    alignas(64) std::array<u64, warp_size> bits{};
    for (u64 lane = 0; lane < warp_size; ++lane) {
        const u64 word = (static_cast<u64>(places.offsets[lane]) + places.start) / bank_bytes;
        groups[lane] = word / 64;
        bits[lane] = ((u64{lanes} >> lane) & 1U) << (word % 64);
    }
    WordSet words{};
    for (u64 group = 0; group * 64 * bank_bytes < size; ++group) {
        u64 found = 0;
        for (u64 lane = 0; lane < warp_size; ++lane)
            found |= bits[lane] & (0 - static_cast<u64>(groups[lane] == group));
        words[group] = found;
    }
    return words;
}

WARPLENS_WIDE TrafficCount cost_of_words(const WordSet& words, Space space) {
    TrafficCount cost{.requests = 1};
    std::array<u32, warp_size + 1> banks_with{~0U};  // By how many words they serve at least.
    for (const u64 group : words) {
        if (group == 0) continue;
        cost.bytes_used += u64{bank_bytes} * std::popcount(group);
        if (space == Space::global) {
            // A sector is eight words, and so one byte of the set.
            for (u32 shift = 0; shift < 64; shift += 8) cost.transactions += ((group >> shift) & 0xFFU) != 0 ? 1 : 0;
            continue;
        }
        for (const auto banks : {static_cast<u32>(group), static_cast<u32>(group >> bank_count)}) {
            for (u64 depth = std::min<u64>(cost.transactions + 1, warp_size); depth > 0; --depth)
                banks_with[depth] |= banks_with[depth - 1] & banks;
            if (cost.transactions < warp_size && banks_with[cost.transactions + 1] != 0) ++cost.transactions;
        }
    }
    return cost;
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
    const Places places{offsets, region.arena_offset};
    if (const u64 end = region.arena_offset + region.shape.bytes();
        bytes == bank_bytes && end <= 8 * sizeof(WordSet) * bank_bytes)
        return cost_of_words(words_used(places, lanes, end), region.space);
    const Mask distinct = distinct_lanes(places, lanes, std::countr_zero(bytes));
    TrafficCount cost{.requests = 1, .bytes_used = u64{lane_count(distinct)} * bytes};
    if (region.space == Space::global) {
        cost.transactions = lane_count(distinct_lanes(places, distinct, std::countr_zero(sector_bytes)));
    } else if (bytes <= bank_bytes) {
        cost.transactions = wavefronts_of(places, distinct, bytes);
    } else {
        // Eight-byte accesses are served a half warp at a time, and 16-byte ones a quarter.
        const u32 together = bank_count * bank_bytes / bytes * (lanes_pair_up(lanes, offsets) ? 2 : 1);
        for (u32 first = 0; first < warp_size; first += together) {
            const Mask part = first_lanes(together) << first;
            cost.transactions += wavefronts_of(places, lanes & part, bytes);
        }
    }
    return cost;
}

/// On a GPU each block of a pack has a warp of its own.
TrafficCount TrafficCounter::cost_of_packed(const Access& access) const {
    const u32 width = pack_ == 1 ? warp_size : bound_.launch().block_threads();
    TrafficCount total;
    for (u32 block = 0; block < pack_; ++block) {
        if (const Mask lanes = access.valid() & (first_lanes(width) << (block * width)))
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
