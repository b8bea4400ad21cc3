#pragma once

#include "analysis/races/ordering.h"
#include "launch/run_result.h"

namespace warplens {

/// A check of one launch. It overrides the events that it needs, and kernel_checks.cpp lists it.
/// Each core of the host's has its own, for the blocks that it runs.
class KernelCheck : public Observer {
public:
    /// Takes in what another core's check of the same class found in other blocks.
    virtual void merge(KernelCheck& other) = 0;
    virtual void add_to(CheckReport& report) = 0;
    /// Whether it has seen blocks meet in memory, so that the launch must run again on one core.
    [[nodiscard]] virtual bool needs_one_core() const { return false; }
};

/// All the checks of one core.
class KernelChecks {
public:
    /// Without `is_exact`, the quicker prechecks look for races and unset memory. One that `sees_all_blocks` is the
    /// only core, and the run is no sample.
    KernelChecks(const BoundLaunch& bound, bool is_exact, bool sees_all_blocks);

    [[nodiscard]] const std::vector<Observer*>& observers() const { return observers_; }
    [[nodiscard]] bool needs_one_core() const { return std::ranges::any_of(checks_, &KernelCheck::needs_one_core); }
    void merge(KernelChecks& other);
    void add_to(CheckReport& report);

private:
    template <class ACheck, class... Arguments>
    ACheck& add(const Arguments&... arguments);

    std::optional<Ordering> ordering_;
    std::vector<std::unique_ptr<KernelCheck>> checks_;
    std::vector<Observer*> observers_;
};

}  // namespace warplens
