#include "course/work_shares.h"

namespace warplens {

WorkShares::WorkShares(const BoundLaunch& bound, u32 output, u32 shared_out, u64 most_elements)
    : bound_(bound),
      output_(output),
      shared_out_(shared_out),
      most_elements_(most_elements),
      stores_(bound.regions[output].shape.count * bound.regions[output].shape.channels),
      touched_(bound.launch().block_threads()) {}

void WorkShares::block_started(u32 block) {
    block_start_ = block * bound_.launch().block_threads();
}

void WorkShares::block_ended() {
    for (u32 rank = 0; rank < touched_.size(); ++rank) {
        const u64 elements = std::exchange(touched_[rank], {}).size();
        if (elements <= most_elements_) continue;
        if (!hog_) hog_ = {block_start_ + rank, elements};
        ++hog_->threads;
    }
}

void WorkShares::note_output(const Access& access, ThreadId thread, u64 offset) {
    const Shape& shape = bound_.regions[output_].shape;
    Store& latest = stores_[offset / size_of(shape.type)];
    if (access.kind == AccessKind::read && latest.thread == thread) ++own_reads_;
    if (access.kind != AccessKind::write || offset % size_of(shape.type) != 0) return;
    // After a barrier, other code may well give the element its next value.
    if (latest.thread && latest.thread != thread && !duplicate_ &&
        (latest.epoch == epoch_ || *latest.thread < block_start_))
        duplicate_ = {offset / shape.element_bytes(), *latest.thread, thread};
    latest = {thread, epoch_};
}

void WorkShares::accessed(const Access& access) {
    const u32 size = bound_.regions[access.region].shape.element_bytes();
    const bool is_work = access.region == shared_out_ && (shared_out_ != output_ || writes(access.kind));
    for (const u32 lane : Lanes{access.valid()}) {
        const auto offset = static_cast<u64>(access.offset[lane]);
        if (access.region == output_) note_output(access, access.at.lane_zero + lane, offset);
        for (u64 byte = offset; is_work && byte < offset + access.bytes; byte += size)
            touched_[access.at.warp * warp_size + lane].insert(byte / size);
    }
}

}  // namespace warplens
