#include "analysis/prechecks/shared_precheck.h"

#include <algorithm>

namespace warplens {

SharedPrecheck::SharedPrecheck(const BoundLaunch& bound) : bound_(bound), shadows_(bound.regions.size()) {
    for (u32 index = 0; index < shadows_.size(); ++index) {
        const Region& region = bound.regions[index];
        if (region.shape.count == 0 || region.space != Space::shared) continue;
        watched_.push_back(index);
        shadows_[index].elements.resize(region.shape.count);
    }
}

void SharedPrecheck::block_started(u32 /*block*/) {
    for (const u32 region : watched_) {
        Shadow& shadow = shadows_[region];
        if (shadow.filled > 0) std::ranges::fill(shadow.elements, Element{});
        shadow.filled = 0;
    }
    barrier_released();
}

void SharedPrecheck::barrier_released() {
    ++epoch_;
    for (const u32 region : watched_) shadows_[region].unmarked.clear();
}

void SharedPrecheck::mark(const Region& region, Shadow& shadow, const Touch& touch, AccessKind kind) const {
    constexpr u32 several = ~0U;
    const u32 size = region.shape.element_bytes();
    const int shift = std::has_single_bit(size) ? std::countr_zero(size) : -1;
    const auto element_at = [&](u32 offset) { return shift >= 0 ? offset >> shift : offset / size; };
    const bool fills = writes(kind) && touch.bytes % size == 0;
    for (const u32 lane : Lanes{touch.at.lanes}) {
        const u32 user = touch.at.lane_zero + lane;
        const auto offset = static_cast<u32>(touch.offset[lane]);
        for (u32 index = element_at(offset), last = element_at(offset + touch.bytes - 1); index <= last; ++index) {
            Element& element = shadow.elements[index];
            if (element.epoch != epoch_) element = {epoch_, user, false, element.filled};
            element.written |= writes(kind);
            if (element.user != user) element.user = several;
            element.has_plain_access |= kind == AccessKind::read || kind == AccessKind::write;
            if ((element.user == several && element.written && element.has_plain_access) ||
                (reads(kind) && !element.filled))
                throw Rerun(Rerun::Need::exact_checks);
            if (fills && !element.filled) ++shadow.filled;
            element.filled |= fills;
        }
    }
}

void SharedPrecheck::accessed(const Access& access) {
    constexpr size_t most_unmarked = 4096;
    const Region& region = bound_.regions[access.region];

    Shadow& shadow = shadows_[access.region];
    if (writes(access.kind)) shadow.written_in = epoch_;
    Touch touch{access.offset, access.at, access.bytes};
    touch.at.lanes = access.valid();
    if (shadow.written_in != epoch_ && shadow.filled == region.shape.count && shadow.unmarked.size() < most_unmarked) {
        shadow.unmarked.push_back(touch);
        return;
    }
    for (const Touch& read : shadow.unmarked) mark(region, shadow, read, AccessKind::read);
    shadow.unmarked.clear();
    mark(region, shadow, touch, access.kind);
}

}  // namespace warplens
