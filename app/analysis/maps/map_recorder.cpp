#include "analysis/maps/map_recorder.h"

#include <algorithm>

#include "base/lane_runs.h"
#include "platform/wide.h"

namespace warplens {
namespace {

using Maps = MapRecorder::Maps;
using WarpState = MapRecorder::WarpState;
constexpr u64 page_records = MapBuilder::page_records;

void note_read(ReadRecord& record, ThreadId thread) {
    record = {std::max(record.reader, thread + 1), record.count + 1};
}

/// For lanes that each take one whole element. Returns those whose page of records is not at hand.
WARPLENS_WIDE Mask record_reads(const Maps& maps, const Access& access, int shift) {
    Mask left = 0;
    for_each_run(access.at.lanes, access.follows, [&](u64 lane, auto count) {
        const u64 place = (access.offset[lane] >> shift) + margin_before;
        ReadRecord* const page = maps.read_pages[place / page_records];
        if (page == nullptr || place % page_records + count > page_records) {
            left |= (all_lanes >> (warp_size - count)) << lane;
            return;
        }
        const auto first = static_cast<ThreadId>(access.at.lane_zero + lane);
        ReadRecord* const records = page + place % page_records;
        fetch_next(records, count);
        for (u32 index = 0; index < count; ++index) note_read(records[index], first + index);
    });
    return left;
}

WARPLENS_WIDE void record_writes(Maps& maps, const Access& access, int shift, BufferTotals& totals) {
    const u32 first_rank = access.at.warp * warp_size;
    const u32 block_start = access.at.lane_zero - first_rank + 1;
    u32 earlier = 0;
    u32 most_passes = 0;
    for_each_run(access.at.lanes, access.follows, [&](u64 lane, auto count) {
        WriteRecord* const records = &maps.writes[(access.offset[lane] >> shift) + margin_before];
        const auto rank = static_cast<u32>(first_rank + lane);
        u32* const passes = &maps.passes[rank];
        fetch_next(records, count);
#pragma GCC ivdep
        for (u32 index = 0; index < count; ++index) {
            earlier |= records[index].count;
            records[index] = {rank + index, block_start, passes[index], records[index].count + 1};
            most_passes = std::max(most_passes, ++passes[index]);
        }
    });
    totals.rewritten |= earlier;
    totals.passes = std::max<u64>(totals.passes, most_passes);
}

/// Writes a warp into the thread map, by thread id or by (x, y). False when another thread has one of its positions.
WARPLENS_WIDE bool record_threads(MapBuilder& builder, const ThreadMapShape& shape, const WarpState& warp,
                                  ThreadId first, Mask lanes) {
    std::array<u32, warp_size> states;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const auto flag = [&](Mask set, u32 bit) { return ((set >> lane) & 1U) * bit; };
        states[lane] = thread_ran | flag(warp.worked, thread_worked) | flag(warp.strayed, thread_strayed) |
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

MapRecorder::MapRecorder(const BoundLaunch& bound, MapBuilder& builder)
    : bound_(bound), builder_(builder), buffer_of_region_(bound.regions.size()), maps_(bound.buffers.size()) {
    tallies_.totals.resize(bound.buffers.size());
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        buffer_of_region_[bound.buffers[buffer]] = buffer;
        maps_[buffer].writes = builder.writes(buffer);
        maps_[buffer].read_pages.resize(divide_up(builder.reads(buffer).size(), page_records));
    }
}

void MapRecorder::block_started(u32 block) {
    const LaunchConfig& launch = bound_.launch();
    block_start_ = block * launch.block_threads();
    warps_.assign(launch.block_warps(), {});
    for (size_t buffer = 0; buffer < maps_.size(); ++buffer) {
        std::vector<u32>& passes = maps_[buffer].passes;
        if (passes.empty() || tallies_.totals[buffer].passes > 0) passes.assign(launch.block_threads(), 0);
    }
}

void MapRecorder::block_ended() {
    const u32 threads = bound_.launch().block_threads();
    tallies_.threads_run += threads;
    for (u32 rank = 0; rank < threads; rank += warp_size) {
        const WarpState& warp = warps_[rank / warp_size];
        const Mask lanes = all_lanes >> (warp_size - std::min(threads - rank, warp_size));
        tallies_.threads_idle += lane_count(lanes & ~warp.worked);
        if (!record_threads(builder_, bound_.thread_map, warp, block_start_ + rank, lanes)) throw NeedsSerialRun();
    }
}

void MapRecorder::accessed(const Access& access) {
    WarpState& warp = warps_[access.at.warp];
    const Space space = bound_.regions[access.region].space;
    if (space == Space::global || space == Space::shared || space == Space::nowhere) warp.worked |= access.at.lanes;
    warp.strayed |= access.stray;
    if (access.stray != 0) tally(access, access.stray, false);
    if (access.misaligned != 0) tally(access, access.misaligned, true);
    if (const auto buffer = buffer_of_region_[access.region]) record_owners(access, *buffer);
}

void MapRecorder::need_page(size_t buffer, u64 page) {
    Maps& maps = maps_[buffer];
    const Region& region = bound_.buffer(buffer);
    const bool kept_apart = region.space == Space::global && region.may_be_written;
    if (kept_apart || builder_.take_page(buffer, page)) {
        maps.read_pages[page] = &builder_.reads(buffer)[page * page_records];
    } else {
        maps.read_pages[page] = maps.spare_pages.try_emplace(page, page_records).first->second.data();
    }
}

void MapRecorder::record_owners(const Access& access, size_t buffer) {
    const Shape& shape = bound_.regions[access.region].shape;
    Maps& maps = maps_[buffer];
    BufferTotals& totals = tallies_.totals[buffer];
    const i64 size = shape.element_bytes();
    const int shift = std::has_single_bit(shape.element_bytes()) ? std::countr_zero(shape.element_bytes()) : -1;
    Mask lanes = access.at.lanes & ~access.misaligned;
    if (access.bytes == size && access.valid() == access.at.lanes && access.kind != AccessKind::atomic) {
        // The usual case, a run of lanes at a time. The loop below takes the lanes that are left.
        if (writes(access.kind)) {
            record_writes(maps, access, shift, totals);
            totals.writes += lane_count(lanes);
            return;
        }
        lanes = record_reads(maps, access, shift);
        totals.reads += lane_count(access.at.lanes & ~lanes);
    }
    const auto element = [&](i64 offset) { return shift >= 0 ? offset >> shift : divide_down(offset, size); };
    for (const u32 lane : Lanes{lanes}) {
        const u32 rank = access.at.warp * warp_size + lane;
        const i64 last = element(access.offset[lane] + access.bytes - 1);
        for (i64 index = element(access.offset[lane]); index <= last; ++index) {
            const auto place = static_cast<u64>(index + margin_before);
            // A dropped access leaves its mark in the margins only: it changed nothing inside.
            if (place >= maps.writes.size() || (has_lane(access.stray, lane) && static_cast<u64>(index) < shape.count))
                continue;
            if (reads(access.kind)) {
                if (maps.read_pages[place / page_records] == nullptr) need_page(buffer, place / page_records);
                note_read(maps.read_pages[place / page_records][place % page_records], block_start_ + rank);
                ++totals.reads;
            }
            if (!writes(access.kind)) continue;
            WriteRecord& record = maps.writes[place];
            totals.rewritten |= record.count;

            ++totals.writes;
            record = {rank, block_start_ + 1, maps.passes[rank], record.count + 1};
        }
        if (writes(access.kind)) totals.passes = std::max<u64>(totals.passes, ++maps.passes[rank]);
    }
}

void MapRecorder::tally(const Access& access, Mask lanes, bool misaligned) {
    const u32 lane = first_lane(lanes);
    const BadAccesses bad{.misaligned = misaligned,
                          .region = access.region,
                          .line = access.at.line,
                          .bytes = access.bytes,
                          .reads = writes(access.kind) ? 0 : lane_count(lanes),
                          .writes = writes(access.kind) ? lane_count(lanes) : 0,
                          .thread = access.at.lane_zero + lane,
                          .offset = access.offset[lane]};
    add_bad_accesses(tallies_, bad);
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

void MapRecorder::stopped(const WarpAt& at, StopCause cause, std::string_view detail) {
    add_stop(tallies_, {cause, at.line, at.first_thread(), lane_count(at.lanes), std::string(detail)});
}

void MapRecorder::flush() {
    for (size_t buffer = 0; buffer < maps_.size(); ++buffer) {
        for (const auto& [page, spare] : maps_[buffer].spare_pages) {
            const std::span<ReadRecord> records = builder_.reads(buffer).subspan(page * page_records);
            for (u64 index = 0; index < std::min<u64>(page_records, records.size()); ++index) {
                records[index] = {std::max(records[index].reader, spare[index].reader),
                                  records[index].count + spare[index].count};
            }
        }
    }
    builder_.add(tallies_);
}

}  // namespace warplens
