#pragma once

#include "analysis/checks/kernel_checks.h"

namespace warplens {

/// Notes which elements of global memory a launch leaves with values that were computed from unset ones.
class UndefinedResults final : public KernelCheck {
public:
    explicit UndefinedResults(const BoundLaunch& bound) : bound_(bound) {}

    [[nodiscard]] bool watches(const Region& region) const override { return region.space == Space::global; }

    void accessed(const Access& access) override {
        access_ = &access;
        if (access.kind == AccessKind::write && elements_.contains(access.region)) mark(access.valid(), false);
    }

    /// An undefined result belongs to the store or the atomic that is under way.
    void used_undefined(const WarpAt& at, const Undefined& /*value*/, Use use) override {
        is_steered_ |= use == Use::branch || use == Use::address;
        if (use == Use::result && access_ != nullptr) mark(at.lanes & access_->valid(), true);
    }

    void merge(KernelCheck& other) override {
        const auto& more = dynamic_cast<UndefinedResults&>(other);
        is_steered_ |= more.is_steered_;
        for (const auto& [region, marks] : more.elements_) {
            std::vector<bool>& all = elements_.try_emplace(region, marks.size()).first->second;
            for (size_t index = 0; index < marks.size(); ++index) all[index] = all[index] || marks[index];
        }
    }

    void add_to(CheckReport& report) override {
        report.undefined_elements = std::move(elements_);
        report.is_steered_by_undefined = is_steered_;
    }

private:
    void mark(Mask lanes, bool is_undefined) {
        const Shape& shape = bound_.regions[access_->region].shape;
        std::vector<bool>& marks = elements_.try_emplace(access_->region, shape.count).first->second;
        for (const u32 lane : Lanes{lanes}) {
            const auto first = static_cast<u64>(access_->offset[lane]);
            for (u64 byte = first; byte < first + access_->bytes; byte += shape.element_bytes())
                marks[byte / shape.element_bytes()] = is_undefined;
        }
    }

    const BoundLaunch& bound_;
    const Access* access_ = nullptr;
    std::map<u32, std::vector<bool>> elements_;
    bool is_steered_ = false;
};

}  // namespace warplens
