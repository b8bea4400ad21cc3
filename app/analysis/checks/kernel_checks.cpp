#include "analysis/checks/kernel_checks.h"

#include "analysis/checks/atomic_use.h"
#include "analysis/checks/barrier_check.h"
#include "analysis/checks/extern_arrays_check.h"
#include "analysis/checks/undefined_results.h"
#include "analysis/checks/uninitialised_check.h"
#include "analysis/races/lost_updates.h"
#include "analysis/values/integer_check.h"
#include "compiler/kernel_cache.h"

namespace warplens {

template <class ACheck, class... Arguments>
ACheck& KernelChecks::add(const Arguments&... arguments) {
    observers_.push_back(checks_.emplace_back(std::make_unique<ACheck>(arguments...)).get());
    return static_cast<ACheck&>(*checks_.back());
}

KernelChecks::KernelChecks(const BoundLaunch& bound, bool is_exact, bool sees_all_blocks) {
    add<BarrierCheck>(bound);
    add<IntegerCheck>(bound);
    if (bound.kernel->flat.extern_arrays.size() > 1 && !bound.refusal) add<ExternArraysCheck>(bound);
    if (bound.spec.recorded && bound.kernel->flat.has_atomics()) add<AtomicUse>(bound);
    if (!is_exact) return;
    observers_.push_back(&ordering_.emplace(bound));
    const RaceCheck& races = add<RaceCheck>(bound, *ordering_);
    add<UninitialisedCheck>(bound, *ordering_, races);
    if (bound.spec.recorded && bound.spec.recorded->marks_undefined_results) add<UndefinedResults>(bound);
    if (sees_all_blocks) add<LostUpdates>(bound);
}

void KernelChecks::merge(KernelChecks& other) {
    for (size_t index = 0; index < checks_.size(); ++index) checks_[index]->merge(*other.checks_[index]);
}

void KernelChecks::add_to(CheckReport& report) {
    for (const std::unique_ptr<KernelCheck>& check : checks_) check->add_to(report);
}

}  // namespace warplens
