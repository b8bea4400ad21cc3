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
        std::ranges::fill(shadow.elements, Element{});
        shadow.written_in = 0;
        shadow.filled = 0;
    }
    epoch_ = 0;
    barrier_released();
}

void SharedPrecheck::barrier_released() {
    ++epoch_;
    for (const u32 region : watched_) shadows_[region].unmarked.clear();
}

void SharedPrecheck::mark(const Region& region, Shadow& shadow, const Touch& touch, AccessKind kind) const {
    constexpr u32 was_written = 1;
    constexpr u32 had_plain_access = 2;
    constexpr u32 had_several_users = 4;
    const u32 size = region.shape.element_bytes();
    const int shift = std::has_single_bit(size) ? std::countr_zero(size) : -1;
    const auto element_at = [&](u32 offset) { return shift >= 0 ? offset >> shift : offset / size; };
    const bool fills = writes(kind) && touch.bytes % size == 0;
    const u32 use = (writes(kind) ? was_written : 0) |
                    (kind == AccessKind::read || kind == AccessKind::write ? had_plain_access : 0);
    const u32 epoch = epoch_;
    Element* const elements = shadow.elements.data();
    u32 newly_filled = 0;
    bool is_wrong = false;
    const auto visit = [&](Element& element, u32 user) {
        const bool is_first = element.epoch != epoch;
        const u32 uses = use | (is_first ? 0 : element.uses | (element.user == user ? 0 : had_several_users));
        is_wrong |= uses == (was_written | had_plain_access | had_several_users) || (reads(kind) && !element.filled);
        newly_filled += fills && !element.filled ? 1 : 0;
        element = {epoch, static_cast<u16>(user), static_cast<u8>(uses), element.filled || fills};
    };
    for (const u32 lane : Lanes{touch.at.lanes}) {
        const u32 user = touch.at.warp * warp_size + lane;
        const auto offset = static_cast<u32>(touch.offset[lane]);
        visit(elements[element_at(offset)], user);
        if (touch.bytes == size) continue;
        for (u32 index = element_at(offset) + 1; index <= element_at(offset + touch.bytes - 1); ++index)
            visit(elements[index], user);
    }
    shadow.filled += newly_filled;
    if (is_wrong) throw Rerun(Rerun::Need::exact_checks);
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
