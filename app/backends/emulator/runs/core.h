#pragma once

#include <list>
#include "analysis/checks/kernel_checks.h"
#include "analysis/checks/output_log.h"
#include "analysis/checks/traffic.h"
#include "analysis/prechecks/global_precheck.h"
#include "analysis/prechecks/shared_precheck.h"
#include "backends/emulator/machine.h"
#include "backends/emulator/runs/run_plan.h"

namespace warplens::emulator {

/// What the cores of one run have in common.
struct SharedRun {
    SharedRun(const BoundLaunch& launch, const RunPlan& run_plan, u64 core_count);

    const BoundLaunch& bound;
    const RunPlan& plan;
    u64 cores;
    std::optional<Program> watched;  ///< For the blocks that get checks or maps.
    std::optional<Program> lean;     ///< For the others.
    u32 pack = 1;
    std::vector<Bytes> memory;
    std::optional<MapBuilder> maps;
    StretchOrder order;
    std::stop_source abandon;
};

/// One core's share of a run: its machines, and the observers that the plan asks for.
class Core {
public:
    explicit Core(SharedRun& run);

    /// False when a loop has stopped the launch. Throws Rerun, OverBudget and Cancelled.
    bool run_block(u32 block);
    DeferredAtomics& atomics() { return atomics_; }
    [[nodiscard]] u64 requests() const;

    /// Takes in what another core has seen. Throws Rerun if their blocks have met in memory.
    void add(Core& other);
    /// For the core that has taken in all the others, which `all` lists with it.
    RunResult finish(std::list<Core>& all);

private:
    std::vector<Observer*> make_observers();
    void join_usage();

    SharedRun& run_;
    CheckReport report_;
    UsageRecorder usage_;
    OutputLog output_{report_};
    KernelChecks checks_;
    TrafficCounter traffic_;
    DeferredAtomics atomics_;
    std::optional<UsageRecorder> lean_usage_;  ///< Kept apart until the end, to tell what the checks have not seen.
    std::optional<MapRecorder> recorder_;
    std::optional<GlobalPrecheck> global_precheck_;
    std::optional<SharedPrecheck> shared_precheck_;
    std::optional<Machine> watched_;
    std::optional<Machine> lean_;
};

}  // namespace warplens::emulator
