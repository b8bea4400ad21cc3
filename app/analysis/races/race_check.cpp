#include "analysis/races/race_check.h"

#include <algorithm>

namespace warplens {
namespace {

bool has_equal_offsets(const Access& access) {
    std::array<i64, warp_size> offsets{};
    auto* end = offsets.begin();
    for (const u32 lane : Lanes{access.valid()}) *end++ = access.offset[lane];
    std::sort(offsets.begin(), end);
    return std::adjacent_find(offsets.begin(), end) != end;
}

}  // namespace

void LineUse::add(const LineUse& other) {
    warps |= other.warps;
    has_part_of_warp |= other.has_part_of_warp;
    overwrites |= other.overwrites;
    collides |= other.collides;
}

RaceCheck::RaceCheck(const BoundLaunch& bound, const Ordering& ordering)
    : bound_(bound), ordering_(ordering), shadows_(bound.regions.size()) {}

void RaceCheck::block_started(u32 /*block*/) {
    for (size_t region = 0; region < shadows_.size(); ++region) {
        Shadow& shadow = shadows_[region];
        if (!shadow.tickets.empty()) shadow.tickets.clear();
        if (bound_.regions[region].space != Space::shared || shadow.cells.size() == 0) continue;
        std::memset(shadow.cells.data(), 0, shadow.cells.size());
        shadow.histories_used = 0;
    }
}

void RaceCheck::narrow(Shadow& shadow, u64 bytes, u32 shift) {
    const Bytes wide = std::exchange(shadow.cells, Bytes(divide_up(bytes, u64{1} << shift) * sizeof(Cell)));
    const u32 split = shadow.shift - shift;
    shadow.shift = shift;
    if (wide.size() == 0) return;
    const std::vector<History> histories = std::exchange(shadow.histories, {});
    shadow.histories_used = 0;
    const std::span<Cell> cells = shadow.cells.as<Cell>();
    for (u64 index = 0; index < cells.size(); ++index) {
        const Cell& whole = wide.as<Cell>()[index >> split];
        if (whole.owner == 0) continue;
        const u32 bits = 8U << shift;
        const auto part_of = [&](u32 value) {
            return (value >> (bits * (index % (1U << split)))) & ((1U << bits) - 1);
        };
        Cell& cell = cells[index];
        cell = whole;
        cell.value = part_of(whole.value);
        if (whole.owner != many_threads) continue;
        History& history = new_history(shadow, cell);
        history = histories[whole.value];
        for (AccessRecord& record : history) record.value = part_of(record.value);
    }
}

RaceCheck::History& RaceCheck::new_history(Shadow& shadow, Cell& cell) {
    if (shadow.histories_used == shadow.histories.size()) shadow.histories.emplace_back();
    cell.owner = many_threads;
    cell.value = static_cast<u32>(shadow.histories_used++);
    shadow.histories[cell.value].clear();
    return shadow.histories[cell.value];
}

RaceCheck::History& RaceCheck::history_of(Shadow& shadow, Cell& cell) {
    if (cell.owner == many_threads) return shadow.histories[cell.value];
    const Cell was = cell;
    const ThreadId thread = was.owner - 1;
    History& history = new_history(shadow, cell);
    if (was.write_line != 0)
        history.push_back({{thread, was.write_time}, was.value, was.write_line, AccessKind::write});
    if (was.other_value_time != 0)
        history.push_back({{thread, was.other_value_time - 1}, ~was.value, was.write_line, AccessKind::write});
    if (was.read_line != 0) history.push_back({{thread, was.read_time}, 0, was.read_line, AccessKind::read});
    return history;
}

bool RaceCheck::stays_private(Cell& cell, const AccessRecord& access) {
    if (cell.owner != 0 && cell.owner != access.moment.thread + 1) return false;
    if (access.kind == AccessKind::read) {
        cell.read_time = access.moment.time;
        cell.read_line = access.line;
    } else if (access.kind == AccessKind::write) {
        if (cell.write_line != 0 && cell.value != access.value) cell.other_value_time = cell.write_time + 1;
        cell.value = access.value;
        cell.write_time = access.moment.time;
        cell.write_line = access.line;
    } else {
        return false;
    }
    cell.owner = access.moment.thread + 1;
    return true;
}

std::optional<RaceCheck::AccessRecord> RaceCheck::check_and_remember(Shadow& shadow, History& history,
                                                                     const AccessRecord& access, bool follows_atomics) {
    const auto is_atomic = [](AccessKind kind) {
        return kind == AccessKind::atomic || kind == AccessKind::atomic_read;
    };
    std::optional<AccessRecord> conflict;
    for (const AccessRecord& earlier : history) {
        if (!writes(earlier.kind) && !writes(access.kind)) continue;
        if (writes(earlier.kind) && reads(access.kind) && !ordering_.in_this_block(earlier.moment.thread))
            blocks_interact_ = true;
        const bool same_write =
            earlier.kind == AccessKind::write && access.kind == AccessKind::write && earlier.value == access.value;
        const bool in_scope =
            (!earlier.is_block_scope && !access.is_block_scope) || ordering_.in_this_block(earlier.moment.thread);
        if (is_atomic(earlier.kind) && (follows_atomics || (is_atomic(access.kind) && in_scope))) continue;
        if (ordering_.precedes(earlier.moment, access.moment.thread)) continue;
        if (earlier.kind == AccessKind::write && access.kind == AccessKind::write && earlier.line == access.line)
            shadow.lines[access.line].overwrites = true;
        if (!conflict && !same_write) conflict = earlier;
    }
    remember(history, access, conflict.has_value());
    return conflict;
}

// A history stays small by keeping only the records that some later access could race with while racing with no other.
void RaceCheck::remember(History& history, const AccessRecord& access, bool raced) const {
    const bool is_write = access.kind == AccessKind::write;
    const ThreadId thread = access.moment.thread;
    bool kept_other_value = false;
    bool covered = false;
    std::optional<ThreadId> peer;
    size_t unordered = 0;

    for (size_t index = history.size(); index-- > 0;) {
        const AccessRecord& earlier = history[index];
        if (earlier.kind != access.kind || earlier.is_block_scope != access.is_block_scope) continue;
        const bool same_value = !is_write || earlier.value == access.value;
        if (ordering_.precedes(earlier.moment, thread)) {
            // Whatever races with the earlier one races with this one too, unless it writes this one's value.
            if (same_value || kept_other_value) history.erase(history.begin() + static_cast<i64>(index));
            if (!same_value) kept_other_value = true;
            continue;
        }
        ++unordered;
        if (!same_value) continue;
        // This access needs no record if an equal one is from an earlier block, or two are from threads that cannot
        // synchronise with each other: no later access is ordered after those.
        const ThreadId other = earlier.moment.thread;
        const bool apart =
            peer && *peer != other && (!bound_.syncs_warps || ordering_.warp_of(*peer) != ordering_.warp_of(other));
        covered = covered || apart || !ordering_.in_this_block(other);
        peer = other;
    }
    if (!covered && !(raced && is_write && unordered >= 2)) history.push_back(access);
}

bool RaceCheck::holds_last_ticket(const Shadow& shadow, i64 offset, ThreadId thread) const {
    if (shadow.tickets.empty()) return false;
    const auto ticket = shadow.tickets.find(offset);
    return ticket != shadow.tickets.end() && ordering_.precedes(ticket->second, thread);
}

void RaceCheck::note_race(u32 region, i64 offset, const AccessRecord& earlier, const AccessRecord& later) {
    const LaunchConfig& launch = bound_.launch();
    const ThreadId one = earlier.moment.thread;
    const ThreadId other = later.moment.thread;
    faulty_blocks_.insert(launch.block_of(one));
    faulty_blocks_.insert(launch.block_of(other));
    has_global_race_ |= bound_.regions[region].space == Space::global;
    const auto [first_line, last_line] = std::minmax(earlier.line, later.line);
    Race& race =
        races_.try_emplace({bound_.report_order(region), first_line, last_line}, Race{earlier, later, region, offset})
            .first->second;
    // A read that ran before the write really got a stale value, which makes the better example.
    if (writes(race.earlier.kind) && !writes(earlier.kind))
        race = {earlier, later, region, offset, race.count, race.pattern};
    ++race.count;
    const bool crosses_blocks = !ordering_.in_this_block(one);
    race.pattern.crosses_blocks |= crosses_blocks;
    race.pattern.has_block_atomic |= crosses_blocks && (earlier.is_block_scope || later.is_block_scope);
}

void RaceCheck::forget_heap_blocks(Shadow& shadow, const Access& header) {
    // kernels/support/heap.ptx has this layout.
    constexpr u64 header_bytes = 16;
    const std::span<Cell> cells = shadow.cells.as<Cell>();
    for (const u32 lane : Lanes{header.valid()}) {
        const u64 start = header.offset[lane] + header_bytes;
        const u64 end =
            std::min<u64>((start + load_bits(header.data[lane].data(), sizeof(u32))) >> shadow.shift, cells.size());
        for (u64 index = start >> shadow.shift; index < end; ++index) {
            if (cells[index].owner != 0) cells[index] = {};
        }
    }
}

void RaceCheck::accessed(const Access& access) {
    raced_lanes_ = 0;
    const Region& region = bound_.regions[access.region];
    Shadow& shadow = shadows_[access.region];

    if (!region.may_be_written && shadow.cells.size() == 0 && !writes(access.kind)) return;
    const u32 shift = std::min(shadow.shift, static_cast<u32>(std::countr_zero(access.bytes)));
    if (shift < shadow.shift || shadow.cells.size() == 0) narrow(shadow, region.shape.bytes(), shift);

    const std::span<Cell> cells = shadow.cells.as<Cell>();
    const u32 cell_bytes = 1U << shift;
    const auto line = static_cast<u16>(std::max(access.at.line, 1));  // In a cell, line 0 means no access.
    if (shadow.lines.size() <= line) shadow.lines.resize(line + 1);
    LineUse& use = shadow.lines[line];
    use.warps |= 1U << access.at.warp;
    use.has_part_of_warp |= access.at.lanes != all_lanes;
    const bool is_atomic = access.kind == AccessKind::atomic;
    for (const u32 lane : Lanes{access.valid()}) {
        AccessRecord record{{access.at.lane_zero + lane, ordering_.now()}, 0, line, access.kind, access.is_block_scope};
        const bool follows_atomics = !is_atomic && holds_last_ticket(shadow, access.offset[lane], record.moment.thread);
        if (is_atomic && access.result_used) {
            shadow.tickets[access.offset[lane]] = record.moment;
        } else if (is_atomic && !shadow.tickets.empty()) {
            shadow.tickets.erase(access.offset[lane]);
        }
        for (u32 skip = 0; skip < access.bytes; skip += cell_bytes) {
            const i64 offset = access.offset[lane] + skip;
            Cell& cell = cells[static_cast<u64>(offset) >> shift];
            record.value = static_cast<u32>(load_bits(&access.data[lane][skip], cell_bytes));
            if (stays_private(cell, record)) continue;
            const std::optional<AccessRecord> conflict =
                check_and_remember(shadow, history_of(shadow, cell), record, follows_atomics);
            if (!conflict || has_lane(raced_lanes_, lane)) continue;
            raced_lanes_ |= lane_bit(lane);
            note_race(access.region, offset, *conflict, record);
        }
    }
    if (access.starts_heap_block) forget_heap_blocks(shadow, access);
    if (access.kind == AccessKind::write && use.overwrites && !use.collides) use.collides = has_equal_offsets(access);
}

void RaceCheck::merge(KernelCheck& check) {
    const auto& other = dynamic_cast<RaceCheck&>(check);
    faulty_blocks_.insert(other.faulty_blocks_);
    for (size_t region = 0; region < shadows_.size(); ++region) {
        std::vector<LineUse>& lines = shadows_[region].lines;
        const std::vector<LineUse>& more = other.shadows_[region].lines;
        lines.resize(std::max(lines.size(), more.size()));
        for (size_t line = 0; line < more.size(); ++line) lines[line].add(more[line]);
    }
    for (const auto& [key, more] : other.races_) {
        const auto [entry, fresh] = races_.try_emplace(key, more);
        if (fresh) continue;
        const Race known = entry->second;
        // The example is the one that note_race would have kept.
        const auto rank = [](const Race& it) { return std::pair(writes(it.earlier.kind), it.later.moment.thread); };
        entry->second = std::ranges::min(known, more, {}, rank);
        entry->second.count = known.count + more.count;
    }
}

void RaceCheck::add_to(CheckReport& report) {
    std::vector<Finding>& findings = report.findings;
    for (const auto& [key, race] : races_) {
        const auto side = [&](const AccessRecord& record) {
            return RaceSide{{record.moment.thread, record.line}, record.kind, shadows_[race.region].lines[record.line]};
        };
        findings.push_back(
            describe_race(bound_, race.region, race.offset, side(race.earlier), side(race.later), race.pattern));
        findings.back().count = race.count;
    }
    report.faulty_blocks.insert(faulty_blocks_);
    report.blocks_interact = blocks_interact_;
}

}  // namespace warplens
