#include "analysis/maps/map_recorder.h"

#include <algorithm>

#include "analysis/prechecks/rerun.h"
#include "base/lane_runs.h"
#include "platform/wide.h"

namespace warplens {
namespace {

using Maps = MapRecorder::Maps;
using WarpState = MapRecorder::WarpState;
constexpr u64 page_records = MapBuilder::page_records;

/// `thread` is the highest of so many that read it.
void note_read(ReadRecord& record, ThreadId thread, u32 threads = 1) {
    record = {std::max(record.reader, thread + 1), record.count + threads};
}

WARPLENS_WIDE void record_writes(Maps& maps, const Access& access, int shift, const u32* ranks) {
    u32 most_passes = maps.most_passes;
    for_each_run(access.at.lanes, access.follows, [&](u64 lane, auto count) {
        WriteRecord* const records = &maps.writes[(access.offset[lane] >> shift) + margin_before];
        const u32* const rank = ranks + access.at.warp * warp_size + lane;
        u32* const passes = &maps.passes[access.at.warp * warp_size + lane];
        const auto thread = static_cast<ThreadId>(access.at.lane_zero + lane);
        fetch_next(records, count);
#pragma GCC ivdep
        for (u32 index = 0; index < count; ++index) {
            records[index] = {rank[index], thread + index - rank[index] + 1, passes[index], records[index].count + 1};
            most_passes = std::max(most_passes, ++passes[index]);
        }
    });
    maps.most_passes = most_passes;
}

/// For a whole warp whose lanes may take the same elements. `records` start at element 0.
WARPLENS_WIDE void note_updates(Maps& maps, const Access& access, int shift, WriteRecord* records) {
    const u32 first_rank = access.at.warp * warp_size;
    const u32 block_start = access.at.lane_zero - first_rank + 1;
    std::array<u32, warp_size> passes;
    u32* const own_passes = &maps.passes[first_rank];
    u32 most_passes = maps.most_passes;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        passes[lane] = own_passes[lane]++;
        most_passes = std::max(most_passes, passes[lane] + 1);
    }
    maps.most_passes = most_passes;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        WriteRecord& record = records[access.offset[lane] >> shift];
        const u64 writer = u64{block_start} << 32 | (first_rank + lane);
        std::memcpy(&record, &writer, sizeof writer);
        record.pass = passes[lane];
        ++record.count;
    }
}

/// Writes a warp into the thread map, by thread id or by (x, y). False when another thread has one of its positions.
WARPLENS_WIDE bool record_threads(MapBuilder& builder, const ThreadMapShape& shape, const WarpState& warp,
                                  UsageRecorder::WarpUse use, ThreadId first, Mask lanes) {
    std::array<u32, warp_size> states;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const auto flag = [&](Mask set, u32 bit) { return ((set >> lane) & 1U) * bit; };
        states[lane] = thread_ran | flag(use.worked, thread_worked) | flag(use.strayed, thread_strayed) |
                       flag(warp.placed[0], thread_has_x) | flag(warp.placed[1], thread_has_y);
    }
    ThreadRecord* const map = builder.threads().data();
    const auto& [x, y] = warp.position;
    if (!shape.by_position) {
        const u64 count = std::min<u64>(lane_count(lanes), shape.width - std::min(first, shape.width));
        for (u64 lane = 0; lane < count; ++lane) map[first + lane] = {x[lane], states[lane]};
        return true;
    }
    std::array<u32, warp_size + 1> places{};
    u32 inside = 0;
    u32 follows = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        places[lane + 1] = y[lane] * shape.width + x[lane];
        inside |= (static_cast<u32>(x[lane] < shape.width) & static_cast<u32>(y[lane] < shape.height)) << lane;
    }
    for (u32 lane = 0; lane < warp_size; ++lane)
        follows |= static_cast<u32>(places[lane + 1] == places[lane] + 1) << lane;
    bool taken = true;
    for_each_run(lanes & inside & warp.placed[0] & warp.placed[1], follows, [&](u64 lane, auto count) {
        taken = taken && builder.take_positions(places[lane + 1], count);
        if (!taken) return;
        ThreadRecord* const records = map + places[lane + 1];
        const auto thread = static_cast<ThreadId>(first + lane);
        fetch_next(records, count);
        for (u32 index = 0; index < count; ++index) records[index] = {thread + index, states[lane + index]};
    });
    return taken;
}

WARPLENS_WIDE void narrow_into(u32* positions, Mask lanes, const Row& values) {
    set_lanes(positions, lanes, [&](u32 lane) { return values[lane]; });
}

}  // namespace

MapRecorder::MapRecorder(const BoundLaunch& bound, MapBuilder& builder, const UsageRecorder& usage, u32 pack)
    : bound_(bound), builder_(builder), usage_(usage), pack_(pack), maps_(bound.regions.size()) {
    const u32 threads = bound.refusal ? 0 : bound.launch().block_threads();
    for (u32 index = 0; index < pack * threads; ++index) ranks_.push_back(index % threads);
    warps_.resize(divide_up(ranks_.size(), warp_size));
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        Maps& maps = maps_[bound.buffers[buffer]];
        maps.buffer = buffer;
        maps.writes = builder.writes(buffer);
        maps.read_pages.resize(divide_up(maps.writes.size(), page_records));
        maps.passes.resize(ranks_.size());
        maps.has_reads = !builder.reads(buffer).empty();
    }
}

void MapRecorder::block_started(u32 block) {
    block_start_ = block * bound_.launch().block_threads();
    threads_ = threads_in_pack(bound_.launch(), block, pack_);
    if (!bound_.position.empty()) std::ranges::fill(warps_, WarpState{});
    for (const u32 region : bound_.buffers) {
        if (std::exchange(maps_[region].has_passes, false)) std::ranges::fill(maps_[region].passes, 0);
    }
}

void MapRecorder::block_ended() {
    for (u32 rank = 0; rank < threads_ && builder_.is_drawn(); rank += warp_size) {
        const Mask lanes = first_lanes(std::min(threads_ - rank, warp_size));
        if (!record_threads(builder_, bound_.thread_map, warps_[rank / warp_size], usage_.warp(rank / warp_size),
                            block_start_ + rank, lanes))
            throw Rerun(Rerun::Need::one_core);
    }
}

[[gnu::noinline]] ReadRecord* MapRecorder::take_page(Maps& maps, u64 place) {
    const u64 index = place / page_records;
    return maps.read_pages[index] = builder_.take_page(maps.buffer, index)
                                        ? &builder_.reads(maps.buffer)[index * page_records]
                                        : maps.spare_reads.try_emplace(index, page_records).first->second.data();
}

inline void MapRecorder::note_reads(Maps& maps, const Reads& reads) {
    const auto [thread, threads, is_one_element, element, rounds, step] = reads;
    for (u64 round = 0, place = element + margin_before; round < rounds; ++round, place += step) {
        if (is_one_element) {
            note_read(read_record(maps, place), thread + threads - 1, threads);
        } else if (place % page_records + threads > page_records) {
            for (u32 index = 0; index < threads; ++index) note_read(read_record(maps, place + index), thread + index);
        } else {
            ReadRecord* const records = &read_record(maps, place);
            if (rounds == 1) fetch_next(records, threads);
            for (u32 index = 0; index < threads; ++index) note_read(records[index], thread + index);
        }
    }
}

WARPLENS_WIDE void MapRecorder::record(u32 region, const Reads& reads) {
    if (maps_[region].has_reads) note_reads(maps_[region], reads);
}

/// For lanes that each take one whole element.
WARPLENS_WIDE void MapRecorder::record_reads(Maps& maps, const Access& access) {
    const int shift = std::countr_zero(access.bytes);
    const bool mostly_repeats = lane_count(access.repeats) > lane_count(access.follows);
    for_each_run(access.at.lanes, mostly_repeats ? access.repeats : access.follows, [&](u64 lane, auto count) {
        note_reads(maps, {.first_thread = static_cast<ThreadId>(access.at.lane_zero + lane),
                          .threads = static_cast<u32>(count),
                          .is_one_element = mostly_repeats,
                          .first_element = static_cast<u64>(access.offset[lane] >> shift)});
    });
}

WriteRecord& MapRecorder::spare_record(Maps& maps, u64 place) {
    if (maps.spare_writes.empty()) maps.spare_writes.resize(maps.read_pages.size());
    std::vector<WriteRecord>& page = maps.spare_writes[place / page_records];
    if (page.empty()) page.resize(page_records);
    return page[place % page_records];
}

ThreadId MapRecorder::writer(u32 region, u64 element) const {
    return writer_of(maps_[region].writes[element + margin_before]).value_or(0);
}

ThreadId MapRecorder::reader(u32 region, u64 element) const {
    const u64 place = element + margin_before;
    return maps_[region].read_pages[place / page_records][place % page_records].reader - 1;
}

void MapRecorder::accessed(const Access& access) {
    Maps& maps = maps_[access.region];
    if (!maps.has_reads && !writes(access.kind)) return;
    maps.has_passes |= writes(access.kind);
    const u32 size = bound_.regions[access.region].shape.element_bytes();
    // As with a histogram's bins.
    if (access.is_deferred && access.bytes == size && access.valid() == all_lanes &&
        margin_before + bound_.regions[access.region].shape.count <= page_records) {
        record_in_one_page(access);
        return;
    }
    if (access.bytes != size || access.valid() != access.at.lanes || access.kind == AccessKind::atomic) {
        record_lanes(access);
    } else if (writes(access.kind)) {
        record_writes(maps, access, std::countr_zero(size), ranks_.data());
    } else {
        record_reads(maps, access);
    }
}

void MapRecorder::record_in_one_page(const Access& access) {
    Maps& maps = maps_[access.region];
    const int shift = std::countr_zero(access.bytes);
    note_updates(maps, access, shift, &spare_record(maps, margin_before));
    if (!builder_.is_drawn()) return;
    ReadRecord* const records = &read_record(maps, margin_before);
    for (u32 lane = 0; lane < warp_size; ++lane)
        note_read(records[access.offset[lane] >> shift], access.at.lane_zero + lane);
}

void MapRecorder::record_lanes(const Access& access) {
    const Shape& shape = bound_.regions[access.region].shape;
    Maps& maps = maps_[access.region];
    const i64 size = shape.element_bytes();
    const int shift = std::has_single_bit(shape.element_bytes()) ? std::countr_zero(shape.element_bytes()) : -1;
    const auto element = [&](i64 offset) { return shift >= 0 ? offset >> shift : divide_down(offset, size); };
    for (const u32 lane : Lanes{access.at.lanes & ~access.misaligned}) {
        const ThreadId thread = access.at.lane_zero + lane;
        const u32 rank = ranks_[access.at.warp * warp_size + lane];
        u32& passes = maps.passes[access.at.warp * warp_size + lane];
        const bool is_stray = has_lane(access.stray, lane);
        const bool is_shared = access.is_deferred || (is_stray && builder_.is_parallel());
        const i64 last = element(access.offset[lane] + access.bytes - 1);
        for (i64 index = element(access.offset[lane]); index <= last; ++index) {
            const auto place = static_cast<u64>(index + margin_before);
            // A dropped access leaves its mark in the margins only: it changed nothing inside.
            if (place >= maps.writes.size() || (is_stray && static_cast<u64>(index) < shape.count)) continue;
            if (reads(access.kind) && maps.has_reads && (builder_.is_drawn() || !access.is_deferred))
                note_read(read_record(maps, place), thread);
            if (!writes(access.kind)) continue;
            WriteRecord& record = is_shared ? spare_record(maps, place) : maps.writes[place];
            record = {rank, thread - rank + 1, passes, record.count + 1};
        }
        if (!writes(access.kind)) continue;
        ++passes;
        if (!is_stray) maps.most_passes = std::max(maps.most_passes, passes);
    }
}

void MapRecorder::assigned(const WarpAt& at, u32 variable, const Row& values) {
    WarpState& warp = warps_[at.warp];
    for (size_t axis = 0; axis < bound_.position.size(); ++axis) {
        // The first value is the position: a grid-stride loop moves i on from there.
        const Mask unplaced = at.lanes & ~warp.placed[axis];
        if (bound_.position[axis] != variable || unplaced == 0) continue;
        narrow_into(warp.position[axis].data(), unplaced, values);
        warp.placed[axis] |= unplaced;
    }
}

void MapRecorder::flush(std::vector<BufferTotals>& totals) {
    for (const u32 region : bound_.buffers) {
        const Maps& maps = maps_[region];
        totals[maps.buffer].passes = std::max<u64>(totals[maps.buffer].passes, maps.most_passes);
        for (const auto& [page, spare] : maps.spare_reads) {
            const std::span<ReadRecord> records = builder_.reads(maps.buffer).subspan(page * page_records);
            for (u64 index = 0; index < std::min<u64>(page_records, records.size()); ++index) {
                records[index] = {std::max(records[index].reader, spare[index].reader),
                                  records[index].count + spare[index].count};
            }
        }
        for (u64 page = 0; page < maps.spare_writes.size(); ++page) {
            for (u64 index = 0; index < maps.spare_writes[page].size(); ++index) {
                const WriteRecord& spare = maps.spare_writes[page][index];
                if (spare.count == 0) continue;
                WriteRecord& record = maps.writes[page * page_records + index];
                const u32 count = record.count + spare.count;
                if (spare.block_start > record.block_start) record = spare;
                record.count = count;
            }
        }
    }
}

}  // namespace warplens
