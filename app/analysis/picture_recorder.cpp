#include "analysis/picture_recorder.h"

#include <algorithm>

namespace warplens {
namespace {

BufferTotals add_up(std::span<const WriteRecord> writes, std::span<const ReadRecord> reads, u64 count) {
    BufferTotals totals{};
    for (u64 index = 0; index < writes.size(); ++index) add_record(totals, writes[index], reads[index], index, count);
    return totals;
}

}  // namespace

PictureRecorder::PictureRecorder(const Job& job) : job_(job), buffer_of_region_(job.regions.size()) {
    for (const u64 size : plane_sizes(job)) picture_.planes.emplace_back(size);
    for (size_t buffer = 0; buffer < job.buffers.size(); ++buffer) buffer_of_region_[job.buffers[buffer]] = buffer;
}

void PictureRecorder::block_started(u32 block) {
    const Launch& launch = job_.launch();
    block_start_ = block * launch.block_threads();
    warps_.assign(launch.block_warps(), {});
    passes_.assign(job_.buffers.size() * launch.block_threads(), 0);
}

void PictureRecorder::block_ended() {
    const ThreadMapShape& shape = job_.thread_map;
    const auto map = picture_.planes[thread_plane(job_)].as<ThreadRecord>();
    const u32 threads = job_.launch().block_threads();
    picture_.threads_run += threads;
    for (u32 rank = 0; rank < threads; ++rank) {
        const WarpState& warp = warps_[rank / warp_size];
        const u32 lane = rank % warp_size;
        const auto flag = [&](Mask lanes, u32 bit) { return has_lane(lanes, lane) ? bit : 0; };
        const u32 state = thread_ran | flag(warp.worked, thread_worked) | flag(warp.strayed, thread_strayed) |
                          flag(warp.placed[0], thread_has_x) | flag(warp.placed[1], thread_has_y);
        if ((state & thread_worked) == 0) ++picture_.threads_idle;
        const u32 x = warp.position[0][lane];
        const u32 y = warp.position[1][lane];
        const ThreadId thread = block_start_ + rank;
        if (!shape.by_position) {
            if (thread < shape.width) map[thread] = {x, state};
        } else if ((state & thread_has_x) != 0 && (state & thread_has_y) != 0 && x < shape.width && y < shape.height) {
            map[u64{y} * shape.width + x] = {thread, state};
        }
    }
}

void PictureRecorder::accessed(const Access& access) {
    WarpState& warp = warps_[access.at.warp];
    const Space space = job_.regions[access.region].space;
    if (space == Space::global || space == Space::shared || space == Space::nowhere) warp.worked |= access.at.lanes;
    warp.strayed |= access.stray;
    if (access.stray != 0) tally(access, access.stray, false);
    if (access.misaligned != 0) tally(access, access.misaligned, true);
    if (const auto buffer = buffer_of_region_[access.region]) record_owners(access, *buffer);
}

void PictureRecorder::record_owners(const Access& access, size_t buffer) {
    const Shape& shape = job_.regions[access.region].shape;
    const i64 size = shape.element_bytes();
    const int shift = std::has_single_bit(shape.element_bytes()) ? std::countr_zero(shape.element_bytes()) : -1;
    const auto element = [&](i64 offset) { return shift >= 0 ? offset >> shift : divide_down(offset, size); };
    const auto write_map = picture_.planes[plane_index(buffer, Plane::writes)].as<WriteRecord>();
    const auto read_map = picture_.planes[plane_index(buffer, Plane::reads)].as<ReadRecord>();
    u32* const passes = &passes_[buffer * job_.launch().block_threads()];

    for (const u32 lane : Lanes{access.at.lanes & ~access.misaligned}) {
        const u32 rank = access.at.warp * warp_size + lane;
        const i64 last = element(access.offset[lane] + access.bytes - 1);
        for (i64 index = element(access.offset[lane]); index <= last; ++index) {
            const auto place = static_cast<u64>(index + margin_before);
            // A dropped access leaves its mark in the margins only: it changed nothing inside.
            if (place >= write_map.size() || (has_lane(access.stray, lane) && static_cast<u64>(index) < shape.count))
                continue;
            if (reads(access.kind)) {
                ReadRecord& record = read_map[place];
                record = {std::max(record.reader, block_start_ + rank + 1), record.count + 1};
            }
            if (writes(access.kind))
                write_map[place] = {rank, block_start_ + 1, passes[rank], write_map[place].count + 1};
        }
        if (writes(access.kind)) ++passes[rank];
    }
}

void PictureRecorder::tally(const Access& access, Mask lanes, bool misaligned) {
    const u32 lane = first_lane(lanes);
    BadAccesses bad{.misaligned = misaligned,
                    .region = access.region,
                    .line = access.at.line,
                    .bytes = access.bytes,
                    .thread = access.at.lane_zero + lane,
                    .offset = access.offset[lane]};
    (writes(access.kind) ? bad.writes : bad.reads) = lane_count(lanes);
    add_bad_accesses(picture_, bad);
}

void PictureRecorder::assigned(const WarpAt& at, u32 variable, const Row& values) {
    WarpState& warp = warps_[at.warp];
    for (size_t axis = 0; axis < job_.position.size(); ++axis) {
        if (job_.position[axis] != variable) continue;
        // The first value is the position: a grid-stride loop moves i on from there.
        for (const u32 lane : Lanes{at.lanes & ~warp.placed[axis]})
            warp.position[axis][lane] = static_cast<u32>(values[lane]);
        warp.placed[axis] |= at.lanes;
    }
}

void PictureRecorder::stopped(const WarpAt& at, StopCause cause, std::string_view detail) {
    add_stop(picture_, {cause, at.line, at.first_thread(), lane_count(at.lanes), std::string(detail)});
}

Picture PictureRecorder::finish(std::vector<Bytes> memory) {
    std::vector<Bytes>& planes = picture_.planes;
    for (size_t buffer = 0; buffer < job_.buffers.size(); ++buffer) {
        planes[plane_index(buffer, Plane::values)] = std::move(memory[job_.buffers[buffer]]);
        picture_.totals.push_back(add_up(planes[plane_index(buffer, Plane::writes)].as<WriteRecord>(),
                                         planes[plane_index(buffer, Plane::reads)].as<ReadRecord>(),
                                         job_.buffer(buffer).shape.count));
    }
    return std::move(picture_);
}

}  // namespace warplens
