#pragma once

#include "analysis/checks/kernel_checks.h"

namespace warplens {

/// Notes which bytes of global memory a launch leaves with values that were computed from unset ones.
class UndefinedResults final : public KernelCheck {
public:
    explicit UndefinedResults(const BoundLaunch& bound) : bound_(bound) {}

    [[nodiscard]] bool watches(const Region& region) const override { return region.space == Space::global; }

    void block_started(u32 /*block*/) override { steered_lanes_ = {}; }

    void accessed(const Access& access) override {
        if (!writes(access.kind)) return;
        const Mask steered = steered_lanes_.at(access.at.warp);
        if (access.kind == AccessKind::write && bytes_.contains(access.region))
            mark(access, access.valid(), 0, access.bytes, false);
        if ((access.valid() & steered) != 0) mark(access, steered, 0, access.bytes, true);
    }

    void stored_undefined(const Access& access, u32 component, Mask lanes) override {
        mark(access, lanes, component * access.component_bytes, access.component_bytes, true);
    }

    /// From then on, whatever such a thread stores may depend on that value.
    void used_undefined(const WarpAt& at, const Undefined& /*value*/, Use use) override {
        if (use != Use::branch && use != Use::address) return;
        is_steered_ = true;
        steered_lanes_.at(at.warp) |= at.lanes;
    }

    void merge(KernelCheck& other) override {
        const auto& more = dynamic_cast<UndefinedResults&>(other);
        is_steered_ |= more.is_steered_;
        for (const auto& [region, marks] : more.bytes_) {
            std::vector<bool>& all = bytes_.try_emplace(region, marks.size()).first->second;
            for (size_t index = 0; index < marks.size(); ++index) all[index] = all[index] || marks[index];
        }
    }

    void add_to(CheckReport& report) override {
        report.undefined_bytes = std::move(bytes_);
        report.is_steered_by_undefined = is_steered_;
    }

private:
    void mark(const Access& access, Mask lanes, u32 first, u32 count, bool is_undefined) {
        const u64 size = bound_.regions[access.region].shape.bytes();
        std::vector<bool>& marks = bytes_.try_emplace(access.region, size).first->second;
        for (const u32 lane : Lanes{lanes & access.valid()})
            std::fill_n(marks.begin() + access.offset[lane] + first, count, is_undefined);
    }

    const BoundLaunch& bound_;
    std::array<Mask, max_block_threads / warp_size> steered_lanes_{};  ///< By warp of the running block.
    std::map<u32, std::vector<bool>> bytes_;
    bool is_steered_ = false;
};

}  // namespace warplens
