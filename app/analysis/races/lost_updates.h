#pragma once

#include "analysis/checks/kernel_checks.h"

namespace warplens {

/// Works out what a small buffer, such as a histogram's bins, would hold if no update were lost to a race.
/// An update is an atomic, or a thread's store after its own read; it means to add the difference between the two.
class LostUpdates final : public KernelCheck {
public:
    static constexpr u64 most_elements = 64;

    explicit LostUpdates(const BoundLaunch& bound);

    [[nodiscard]] bool needs_data() const override { return true; }
    void block_started(u32 block) override;
    [[nodiscard]] bool watches(const Region& region) const override {
        return region.is_buffer && region.may_be_written && region.shape.count <= most_elements;
    }
    void accessed(const Access& access) override;

    /// It runs only on one core.
    void merge(KernelCheck& /*other*/) override {}
    /// Fills in CheckReport::intended_values, for the buffers that the report has a race on.
    void add_to(CheckReport& report) override;

private:
    struct Element {
        double now = 0;
        std::optional<double> intended;   ///< Absent after a store that was no update.
        std::map<ThreadId, double> seen;  ///< What each thread of this block last read or stored here.
    };

    const BoundLaunch& bound_;
    std::vector<std::vector<Element>> elements_;  ///< By region; empty for those that are not followed.
};

}  // namespace warplens
