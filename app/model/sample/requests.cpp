#include "model/sample/requests.h"

#include "analysis/checks/traffic.h"

namespace warplens::model {
namespace {

/// For each lane, how many lanes before it have its offset.
std::array<u8, warp_size> earlier_twins(const Access& access) {
    std::array<u8, warp_size> twins{};
    for (const u32 lane : Lanes{access.valid()}) {
        for (const u32 other : Lanes{access.valid() & (lane_bit(lane) - 1)}) {
            if (access.offset[other] == access.offset[lane]) ++twins[lane];
        }
    }
    return twins;
}

/// Lanes that update one word cannot share a pass, as those that read one do.
u8 atomic_wavefronts(const Access& access) {
    std::array<u8, bank_count> lanes{};
    for (const u32 lane : Lanes{access.valid()})
        ++lanes[static_cast<u64>(access.offset[lane]) / bank_bytes % bank_count];
    return std::ranges::max(lanes);
}

/// NVIDIA has not published the hash. Like it, this one spreads neighbouring lines evenly, and others as if by chance.
u32 tag_table_of(u64 line) {
    constexpr u64 even_bits = 0x5555555555555555U;
    return std::popcount(line & even_bits) % 2 + std::popcount(line & ~even_bits) % 2 * 2;
}

void add_lines(const std::array<u64, warp_size>& addresses, Mask lanes, u32 bytes, Request& request,
               BlockTrace& block) {
    constexpr u32 sectors = line_bytes / sector_bytes;
    std::array<u64, warp_size> lines;
    std::array<std::array<u32, sectors>, warp_size> bytes_used;  // A bit for each.
    u32 count = 0;
    u64 highest = 0;
    for (const u32 lane : Lanes{lanes}) {
        const u64 address = addresses[lane];
        const u64 line = address / line_bytes;
        // Addresses mostly rise from lane to lane, which spares the search.
        u32 place = count;
        if (count > 0 && line <= highest) {
            place = lines[count - 1] == line
                        ? count - 1
                        : static_cast<u32>(std::find(lines.begin(), lines.begin() + count, line) - lines.begin());
        }
        if (place == count) {
            lines[count] = line;
            bytes_used[count++] = {};
        }
        highest = std::max(highest, line);
        bytes_used[place][address / sector_bytes % sectors] |= first_lanes(bytes) << (address % sector_bytes);
    }
    request.first_line = static_cast<u32>(block.lines.size());
    request.lines = static_cast<u8>(count);
    std::array<u8, 4> lookups{};
    for (u32 place = 0; place < count; ++place) {
        request.lookups = std::max(request.lookups, ++lookups[tag_table_of(lines[place])]);
        LineUse& use = block.lines.emplace_back(LineUse{lines[place]});
        for (u32 sector = 0; sector < sectors; ++sector) {
            const auto bit = static_cast<u8>(1U << sector);
            if (bytes_used[place][sector] != 0) use.sectors |= bit;
            if (bytes_used[place][sector] == all_lanes) use.whole_sectors |= bit;
        }
    }
}

void add_words(const Access& access, const Region& region, Request& request, BlockTrace& block) {
    request.first_line = static_cast<u32>(block.lines.size());
    for (const u32 lane : Lanes{access.valid()}) {
        const u64 word = region.arena_offset + static_cast<u64>(access.offset[lane]);
        auto use = std::ranges::find(block.lines.begin() + request.first_line, block.lines.end(), word, &LineUse::line);
        if (use == block.lines.end()) use = block.lines.insert(use, {word});
        request.retries = std::max(request.retries, ++use->updates);
    }
    request.lines = static_cast<u8>(block.lines.size() - request.first_line);
}

}  // namespace

Request request_for(const Access& access, const Site& site, const Region& region, u64 owner, BlockTrace& block) {
    const Mask lanes = access.valid();
    Request request{.region = static_cast<u16>(access.region),
                    .space = region.space,
                    .writes = writes(access.kind),
                    .skips_l1 = site.skips_l1};
    std::array<i64, warp_size> offsets = access.offset;
    u32 bytes = site.bytes;
    if (region.space == Space::local) {
        // The lanes' words are interleaved, so one variable of a warp fills a line.
        bytes = bank_bytes;
        for (const u32 lane : Lanes{lanes})
            offsets[lane] =
                ((offsets[lane] + static_cast<i64>(region.arena_offset)) / bank_bytes * warp_size + lane) * bank_bytes;
    }
    // L1 has the banks of shared memory.
    static const Region banks{.space = Space::shared, .shape = {.count = address::origin}};
    const TrafficCount cost = cost_of(region.space == Space::shared ? region : banks, lanes, offsets, bytes);
    request.wavefronts = static_cast<u8>(cost.transactions * (site.bytes / bytes));
    request.fewest_wavefronts = static_cast<u8>(divide_up(cost.bytes_used, line_bytes));
    request.fewest_sectors = static_cast<u8>(divide_up(cost.bytes_used, sector_bytes));

    if (region.space == Space::constant || region.space == Space::parameter) {
        request.space = Space::constant;
        request.wavefronts = static_cast<u8>(cost.bytes_used / bytes);  // It serves one address at a time.
    }
    if (region.space != Space::shared) {
        const u64 start = region.space == Space::local ? (u64{1} << 63) + (owner << 28) : region.address;
        std::array<u64, warp_size> addresses{};
        for (const u32 lane : Lanes{lanes}) addresses[lane] = start + static_cast<u64>(offsets[lane]);
        add_lines(addresses, lanes, bytes, request, block);
    } else if (access.kind == AccessKind::atomic && site.is_swap_loop) {
        add_words(access, region, request, block);
    } else if (access.kind == AccessKind::atomic && !site.merges_lanes) {
        request.wavefronts = atomic_wavefronts(access);
    }
    return request;
}

void add_updates(const Access& access, const Site& site, const Region& region, const Request& request,
                 BlockTrace& block) {
    const std::array<u8, warp_size> twins = earlier_twins(access);
    const auto visit = static_cast<u32>(block.warps[access.at.warp].visits.size() - 1);
    const auto sector_of = [&](u32 lane) {
        return (region.address + static_cast<u64>(access.offset[lane])) / sector_bytes;
    };
    const std::span<LineUse> lines = std::span(block.lines).subspan(request.first_line, request.lines);
    Mask& swapping = block.warps[access.at.warp].swapping;
    const bool retries = site.is_compare_and_swap && access.valid() != swapping && (access.valid() & ~swapping) == 0;
    if (site.is_compare_and_swap) swapping = access.valid();
    for (const u32 lane : Lanes{access.valid()}) {
        if (site.merges_lanes && twins[lane] > 0) continue;
        bool is_new_pass = true;
        for (const u32 other : Lanes{access.valid() & (lane_bit(lane) - 1)})
            is_new_pass = is_new_pass && (twins[other] != twins[lane] || sector_of(other) != sector_of(lane));
        const u64 address = region.address + static_cast<u64>(access.offset[lane]);
        block.updates.push_back(
            {address, access.at.warp, visit, 1, site.is_slow, is_new_pass, retries && lane == first_lane(swapping)});
        if (is_new_pass) ++std::ranges::find(lines, address / line_bytes, &LineUse::line)->updates;
    }
}

}  // namespace warplens::model
