#pragma once

#include "backends/launcher.h"
#include "core/limits.h"
#include "program/launches/check_budget.h"
#include "program/launches/known_launches.h"
#include "program/memory/launch_slices.h"
#include "program/runtime/observer.h"
#include "program/runtime/options.h"

namespace warplens {

/// The access through a null, host or freed pointer that would end the launch on a GPU. Null if there is none.
const Finding* illegal_access(const RunResult& result, const ProgramMemory& memory);

/// Computes a program's launches with as little work as it can: on the GPU or the emulator, within the budget for
/// checks, on slices of large arrays, and only once if they repeat.
class LaunchRunner {
public:
    LaunchRunner(Launcher& launcher, ProgramMemory& memory, DeviceModules& modules, ProgramTrace& trace,
                 const RuntimeOptions& options, const RuntimeObservers& observers)
        : launcher_(launcher),
          memory_(memory),
          modules_(modules),
          trace_(trace),
          options_(options),
          observers_(observers) {}

    /// Stores the launch's results in memory. One that `will_be_kept` runs on whole arrays.
    LaunchOutcome outcome_of(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                             const std::vector<SharedBytes>& arguments, bool will_be_kept);
    /// With all that the arguments lead to.
    LaunchSpec whole_spec_for(const ProgramKernel& kernel, const LaunchConfig& config,
                              const std::vector<SharedBytes>& arguments);
    /// Only at the end is it known which launches were the last.
    void check_last_launches();

private:
    /// A launch that got no checks, and is its kernel's latest.
    struct Skipped {
        CallSite site;
        LaunchSpec spec;
        u64 number = 0;
    };

    [[nodiscard]] LaunchSpec spec_for(const ProgramKernel& kernel, const LaunchConfig& config,
                                      const std::vector<SharedBytes>& arguments,
                                      std::vector<Allocation> allocations) const;
    LaunchOutcome take_result(const CallSite& site, const ProgramKernel& kernel, RunResult result, bool is_on_slices);
    RunResult run_checked(const LaunchPtr& launch, Coverage coverage);

    Launcher& launcher_;
    ProgramMemory& memory_;
    DeviceModules& modules_;
    ProgramTrace& trace_;
    const RuntimeOptions& options_;
    const RuntimeObservers& observers_;
    LaunchSlices slices_{memory_};
    CheckBudget budget_{options_.checks_all};
    std::chrono::duration<double> check_time_left_ = std::chrono::seconds(limits::program_check_seconds);
    std::map<const ProgramKernel*, Skipped> skipped_;
    KnownLaunches known_{memory_};
};

}  // namespace warplens
