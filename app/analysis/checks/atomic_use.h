#pragma once

#include "analysis/checks/kernel_checks.h"

namespace warplens {

/// Notes which elements of global memory a launch accesses atomically. Launches in two streams may share those.
class AtomicUse final : public KernelCheck {
public:
    explicit AtomicUse(const BoundLaunch& bound) : bound_(bound) {}

    [[nodiscard]] bool watches(const Region& region) const override { return region.space == Space::global; }

    void accessed(const Access& access) override {
        if (access.kind != AccessKind::atomic && access.kind != AccessKind::atomic_read) return;
        const Shape& shape = bound_.regions[access.region].shape;
        BitSet& elements = elements_.try_emplace(access.region, shape.count).first->second;
        for (const u32 lane : Lanes{access.valid()}) {
            const u64 first = access.offset[lane] / shape.element_bytes();
            elements.insert(first, divide_up(access.bytes, shape.element_bytes()));
        }
    }

    void merge(KernelCheck& other) override {
        for (auto& [region, more] : dynamic_cast<AtomicUse&>(other).elements_)
            elements_[region].insert(std::move(more));
    }

    void add_to(CheckReport& report) override {
        report.atomic_elements = std::make_shared<std::map<u32, BitSet>>(std::move(elements_));
    }

private:
    const BoundLaunch& bound_;
    std::map<u32, BitSet> elements_;
};

}  // namespace warplens
