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
    if (updates_.size() == 0) updates_ = Bytes(most_updates * sizeof(Update));
    if (count_ + warp_size > most_updates) carry_out();
    if (batches_.empty() || batches_.back().op != &op) batches_.push_back({&op, 0});
    Update* next = updates_.as<Update>().data() + count_;
    for (const u32 lane : Lanes{access.valid()}) *next++ = {array + access.offset[lane], values[lane]};
    batches_.back().count += lane_count(access.valid());
    count_ += lane_count(access.valid());
}

void DeferredAtomics::carry_out() {
    order_.await_turn(stretch_, stop_);
    std::span<const Update> left = updates_.as<Update>();
    for (const auto& [op, count] : batches_) {
        with_atomic(*op, [&](auto update) {
            for (const auto& [place, value] : left.first(count)) update(place, value, 0);
        });
        left = left.subspan(count);
    }
    batches_.clear();
    count_ = 0;
}

void DeferredAtomics::finish_stretch() {
    if (count_ > 0) carry_out();
    order_.finish(stretch_);
}

}  // namespace warplens::emulator
