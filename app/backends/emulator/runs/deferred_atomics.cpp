#include "backends/emulator/runs/deferred_atomics.h"

#include "backends/emulator/decode/atomics.h"

namespace warplens::emulator {

void StretchOrder::await_turn(u64 stretch, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return first_unfinished_ == stretch; })) throw Cancelled();
}

void StretchOrder::finish(u64 stretch) {
    const std::scoped_lock lock(mutex_);
    finished_.insert(stretch);
    while (finished_.erase(first_unfinished_) > 0) ++first_unfinished_;
    changed_.notify_all();
}

DeferredAtomics::DeferredAtomics(const BoundLaunch& bound, StretchOrder& order, u64 most_elements, std::stop_token stop)
    : order_(order), stop_(std::move(stop)) {
    for (const Region& region : bound.regions)
        accepted_.push_back(region.space == Space::global && region.is_all_set() &&
                            region.shape.count <= most_elements);
}

void DeferredAtomics::add(const Op& op, const Access& access, u8* array, const Row& values) {
    if (!was_used()) {
        offsets_ = Bytes(most_updates * sizeof(i64));
        values_ = Bytes(most_updates * sizeof(u64));
    }
    if (count_ + warp_size > most_updates) carry_out();
    if (batches_.empty() || batches_.back().op != &op || batches_.back().array != array)
        batches_.push_back({&op, array, count_});
    if (access.valid() == all_lanes) {
        std::ranges::copy(access.offset, &offsets_.as<i64>()[count_]);
        std::ranges::copy(values, &values_.as<u64>()[count_]);
        count_ += warp_size;
    } else {
        for (const u32 lane : Lanes{access.valid()}) {
            offsets_.as<i64>()[count_] = access.offset[lane];
            values_.as<u64>()[count_++] = values[lane];
        }
    }
    batches_.back().end = count_;
}

void DeferredAtomics::carry_out() {
    order_.await_turn(stretch_, stop_);
    size_t first = 0;
    for (const Batch& batch : batches_) {
        with_atomic(*batch.op, [first, batch, offsets = offsets_.as<i64>().data(),
                                values = values_.as<u64>().data()](auto update) {
            for (size_t index = first; index < batch.end; ++index)
                update(batch.array + offsets[index], values[index], 0);
        });
        first = batch.end;
    }
    batches_.clear();
    count_ = 0;
}

void DeferredAtomics::finish_stretch() {
    if (count_ > 0) carry_out();
    order_.finish(stretch_);
}

}  // namespace warplens::emulator
