#include "backends/emulator/emulator_backend.h"

#include <numeric>

#include "analysis/checks/map_findings.h"
#include "analysis/trace/tracer.h"
#include "analysis/values/non_finite_check.h"
#include "backends/emulator/following/lineage_tracker.h"
#include "backends/emulator/following/non_finite_tracker.h"
#include "backends/emulator/machine.h"
#include "backends/emulator/runs/block_sample.h"
#include "backends/emulator/runs/run_plan.h"
#include "compiler/kernel_cache.h"
#include "core/finding.h"

namespace warplens::emulator {
namespace {

/// Runs the launch's first `blocks` blocks in order, and returns memory as they leave it.
std::vector<Bytes> run_blocks(const BoundLaunch& bound, u64 blocks, std::vector<Observer*> observers,
                              const std::stop_token& stop, Detail detail = Detail::values) {
    std::vector<Bytes> memory = initial_memory(bound);
    if (bound.refusal || blocks == 0) return memory;

    const Program program = decode(bound.kernel->flat, bound, detail);
    Machine machine(program, bound, memory, std::move(observers), stop);
    for (u32 block = 0; block < blocks && machine.run_block(block);) ++block;
    return memory;
}

RunResult run_checks(const LaunchPtr& launch, const RunPlan& plan, const RunControl& control) {
    const BoundLaunch& bound = *launch;
    RunResult result = run_plan(bound, plan, control);
    result.launch = launch;
    CheckReport& report = result.report;
    const std::vector<Finding> in_maps = findings_of(bound, result.maps);
    report.findings.insert(report.findings.begin(), in_maps.begin(), in_maps.end());
    // In a running program, a NaN matters only once it leaves the device.
    const bool is_in_program = bound.spec.recorded && bound.spec.code.text.empty();
    if (control.is_drawn && plan.makes_maps && !is_in_program) note_non_finite_values(result);
    if (!is_in_program && is_nan_computed(result)) {
        if (const auto origin = find_origin(bound, NonFinite::nan, control.stop))
            report.findings.push_back(nan_finding(bound, *origin));
    }
    if (std::ranges::any_of(report.findings, &Finding::spoils_values))
        std::erase_if(report.findings, [](const Finding& it) { return is_about_values(it.kind); });
    std::ranges::stable_sort(report.findings, {}, &Finding::kind);
    report.is_checked = true;
    if (!bound.refusal && result.maps.threads_run < bound.launch().threads())
        report.unchecked = tr("the blocks after the unfinished loop did not run");
    return result;
}

RunResult check_sample(const LaunchPtr& launch, const std::vector<u32>& sample, const RunControl& control) {
    RunResult result = run_checks(launch, {.checks = Checks::exact, .makes_maps = false, .sample = sample}, control);
    const u64 blocks = launch->launch().grid.count();
    if (sample.size() == blocks) return result;
    CheckReport& report = result.report;
    const u64 blocks_run = result.maps.threads_run / launch->launch().block_threads();
    report.sample.emplace(sample.begin(), std::ranges::lower_bound(sample, blocks_run));
    report.unchecked = (report.unchecked.empty() ? Message() : report.unchecked + "; ") +
                       tr("races, undefined values and barriers were checked in {} of the {}. All values were "
                          "computed, and all bounds tested",
                          report.sample->size(), counted(blocks_run, "block"));
    return result;
}

RunResult check_first_blocks(const LaunchPtr& launch, const RunControl& control) {
    std::vector<u32> chosen(control.first_blocks);
    std::iota(chosen.begin(), chosen.end(), 0);
    chosen.push_back(static_cast<u32>(launch->launch().grid.count() - 1));
    return run_checks(launch,
                      {.checks = Checks::exact,
                       .makes_maps = launch->fits_maps(),
                       .sample = chosen,
                       .runs_only_sample = true,
                       .uses_cores = false},
                      control);
}

}  // namespace

AccessMaps EmulatorBackend::run(const BoundLaunch& bound, const RunControl& control) {
    return run_plan(bound, {.makes_maps = bound.fits_emulator()}, control).maps;
}

RunResult check(const LaunchPtr& launch, const RunControl& control) {
    RunPlan whole{.checks = Checks::prechecks, .is_drawn = control.is_drawn};
    if (launch->refusal) return run_checks(launch, whole, control);
    if (control.first_blocks > 0 && control.first_blocks < launch->launch().grid.count())
        return check_first_blocks(launch, control);
    if (control.coverage == Coverage::none) return check_sample(launch, {}, control);

    const std::vector<u32> sample = sample_of(launch->launch().grid, launch->spec.schedule.seed);
    const bool may_sample = sample.size() < launch->launch().grid.count();
    if (!launch->fits_emulator() || (may_sample && control.coverage == Coverage::sample))
        return check_sample(launch, sample, control);
    if (may_sample && control.coverage == Coverage::within_budget) whole.budget = limits::checked_requests;
    try {
        return run_checks(launch, whole, control);
    } catch (const OverBudget&) {
        return check_sample(launch, sample, control);
    }
}

Bytes final_values(const BoundLaunch& bound, size_t buffer, const std::stop_token& stop) {
    return std::move(run_blocks(bound, bound.launch().grid.count(), {}, stop)[bound.buffers[buffer]]);
}

Bytes precise_values(const BoundLaunch& bound, size_t buffer, const std::stop_token& stop) {
    return std::move(run_blocks(bound, bound.launch().grid.count(), {}, stop, Detail::precise)[bound.buffers[buffer]]);
}

void observe(const BoundLaunch& bound, Observer& observer, const std::stop_token& stop) {
    run_blocks(bound, bound.launch().grid.count(), {&observer}, stop);
}

Trace replay(const BoundLaunch& bound, u32 block, bool after_earlier_blocks, const std::stop_token& stop) {
    std::vector<Bytes> memory = run_blocks(bound, after_earlier_blocks ? block : 0, {}, stop);
    const Program detailed = decode(bound.kernel->flat, bound, Detail::stepping);
    std::optional<Machine> machine;
    const LineageTracker* following = nullptr;
    bool is_halted = false;
    // A block that has read no array by the time that its steps fill the trace is not followed further.
    Tracer tracer(bound, [&] {
        is_halted |= following->lineage().truncated || following->lineage().values.size() == 1;
        if (is_halted) machine->halt();
    });
    LineageTracker tracker(detailed, bound, tracer.trace());
    following = &tracker;
    machine.emplace(detailed, bound, memory, std::vector<Observer*>{&tracer, &tracker}, stop);
    machine->follow_values(tracker);
    machine->run_block(block);
    Trace trace = tracer.finish();
    trace.lineage = tracker.finish();
    trace.lineage.truncated |= is_halted;
    return trace;
}

void run_to_stop(const BoundLaunch& bound, u32 block, bool after_earlier_blocks, StoppingObserver& observer,
                 const std::stop_token& stop) {
    std::vector<Bytes> memory = run_blocks(bound, after_earlier_blocks ? block : 0, {}, stop);
    const Program program = decode(bound.kernel->flat, bound, Detail::stopping);
    Machine machine(program, bound, memory, {&observer}, stop);
    observer.end_block = [&] { machine.halt(); };
    observer.end_warp = [&](u32 warp) { machine.end_warp(warp); };
    machine.run_block(block);
}

std::optional<NonFiniteOrigin> find_origin(const BoundLaunch& bound, NonFinite kind, const std::stop_token& stop) {
    constexpr u32 most_blocks_followed = 4;
    std::vector<Bytes> memory = initial_memory(bound);
    const Program quick = decode(bound.kernel->flat, bound, Detail::values);
    const Program detailed = decode(bound.kernel->flat, bound, Detail::stepping);
    NonFiniteStores stores(bound, kind);
    Machine machine(quick, bound, memory, {&stores}, stop);
    for (u32 block = 0, followed = 0; block < bound.launch().grid.count() && followed < most_blocks_followed; ++block) {
        if (!machine.run_block(block)) break;
        if (!stores.has_seen_one()) continue;
        ++followed;
        std::vector<Bytes> untouched = initial_memory(bound);
        std::optional<Machine> following;
        NonFiniteTracker tracker(detailed, bound, kind, [&] { following->halt(); });
        following.emplace(detailed, bound, untouched, std::vector<Observer*>{&tracker}, stop);
        following->follow_values(tracker);
        following->run_block(block);
        if (tracker.origin()) return tracker.origin();
    }
    return std::nullopt;
}

void require_known_instructions(const BoundLaunch& bound) {
    decode(bound.kernel->flat, bound, Detail::checks);
}

}  // namespace warplens::emulator
