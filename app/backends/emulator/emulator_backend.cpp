#include "backends/emulator/emulator_backend.h"

#include "analysis/checks/barrier_check.h"
#include "analysis/checks/lost_updates.h"
#include "analysis/checks/map_findings.h"
#include "analysis/checks/output_log.h"
#include "analysis/checks/traffic.h"
#include "analysis/checks/uninitialised_check.h"
#include "analysis/maps/map_recorder.h"
#include "analysis/trace/tracer.h"
#include "backends/emulator/machine.h"
#include "backends/emulator/parallel_run.h"
#include "compiler/kernel_cache.h"

namespace warplens::emulator {
namespace {

/// Runs the launch's first `blocks` blocks in order, and returns memory as they leave it.
/// A run that `checks` follows undefined values, and ends with the launch's last block.
std::vector<Bytes> run_blocks(const BoundLaunch& bound, u64 blocks, std::vector<Observer*> observers,
                              const RunControl& control, bool checks = false) {
    std::vector<Bytes> memory = initial_memory(bound);
    if (bound.refusal || blocks == 0) return memory;

    const Program program = decode(bound.kernel->flat, bound, false);
    Machine machine(program, bound, memory, std::move(observers), control.stop);
    if (checks) machine.follow_undefined_values(true);
    for (u32 block = 0; block < blocks; ++block) {
        if (!machine.run_block(block)) return memory;
        control.set_progress(block / static_cast<double>(blocks));
    }
    const u64 all = bound.launch().grid.count();
    if (checks && blocks < all) machine.run_block(static_cast<u32>(all - 1));
    return memory;
}

void require_fit(const BoundLaunch& bound) {
    if (!fits(bound)) {
        throw InputError(tr("{} are more than the emulator's limit of {}", counted(bound.launch().threads(), "thread"),
                            grouped(limits::emulated_threads)));
    }
}

/// Runs the blocks one after another, with the checks that know every access's history.
RunResult serial_run(const BoundLaunch& bound, const RunControl& control, u64 blocks) {
    RunResult result;
    CheckReport& report = result.report;
    MapBuilder builder(bound, false);
    MapRecorder recorder(bound, builder);
    Ordering ordering(bound);
    RaceCheck races(bound, ordering);
    UninitialisedCheck uninitialised(bound, ordering, races);
    BarrierCheck barriers(bound);
    LostUpdates lost_updates(bound);
    TrafficCounter traffic(bound, report);
    OutputLog output(report);

    std::vector<Bytes> memory = run_blocks(
        bound, blocks, {&ordering, &races, &uninitialised, &barriers, &lost_updates, &traffic, &output, &recorder},
        control, true);
    recorder.flush();
    result.maps = builder.finish(std::move(memory));
    for (const auto& more : {races.findings(), uninitialised.findings(), barriers.findings()})
        report.findings.insert(report.findings.end(), more.begin(), more.end());
    for (const BlockSet* faulty : {&races.faulty_blocks(), &uninitialised.faulty_blocks(), &barriers.faulty_blocks()})
        report.faulty_blocks.insert(*faulty);
    report.blocks_interact = races.blocks_interact();
    lost_updates.add_to(report);
    return result;
}

}  // namespace

AccessMaps EmulatorBackend::run(const BoundLaunch& bound, const RunControl& control) {
    require_fit(bound);
    if (!bound.refusal && !control.serial_only) {
        if (std::optional<RunResult> result = parallel_run(bound, false, control)) return std::move(result->maps);
    }
    MapBuilder builder(bound, false);
    MapRecorder recorder(bound, builder);
    std::vector<Bytes> memory = run_blocks(bound, bound.launch().grid.count(), {&recorder}, control);
    recorder.flush();
    return builder.finish(std::move(memory));
}

RunResult check(const LaunchPtr& launch, const RunControl& control, u64 most_blocks) {
    const BoundLaunch& bound = *launch;
    const u64 blocks = bound.launch().grid.count();
    const bool is_whole = most_blocks >= blocks;
    if (is_whole) require_fit(bound);

    std::optional<RunResult> result;
    if (is_whole && !bound.refusal && !control.serial_only) result = parallel_run(bound, true, control);
    if (!result) result = serial_run(bound, control, std::min(blocks, most_blocks));
    result->launch = launch;

    CheckReport& report = result->report;
    const std::vector<Finding> in_maps = findings_of(bound, result->maps);
    report.findings.insert(report.findings.begin(), in_maps.begin(), in_maps.end());
    std::ranges::stable_sort(report.findings, {}, &Finding::kind);
    report.is_checked = true;
    if (!bound.refusal && result->maps.threads_run < bound.launch().threads())
        report.unchecked = tr("the blocks after the unfinished loop did not run");
    return std::move(*result);
}

Bytes final_values(const BoundLaunch& bound, size_t buffer, const std::stop_token& stop) {
    return std::move(run_blocks(bound, bound.launch().grid.count(), {}, {stop})[bound.buffers[buffer]]);
}

void observe(const BoundLaunch& bound, Observer& observer, const std::stop_token& stop) {
    run_blocks(bound, bound.launch().grid.count(), {&observer}, {stop});
}

Trace replay(const BoundLaunch& bound, u32 block, bool after_earlier_blocks, const std::stop_token& stop) {
    std::vector<Bytes> memory = run_blocks(bound, after_earlier_blocks ? block : 0, {}, {stop});
    const Program detailed = decode(bound.kernel->flat, bound, true);
    std::optional<Machine> machine;
    Tracer tracer(bound, [&] { machine->halt(); });
    machine.emplace(detailed, bound, memory, std::vector<Observer*>{&tracer}, stop).run_block(block);
    return tracer.finish();
}

bool fits(const BoundLaunch& bound) {
    return bound.refusal || bound.launch().threads() <= limits::emulated_threads;
}

void require_known_instructions(const BoundLaunch& bound) {
    decode(bound.kernel->flat, bound, false);
}

}  // namespace warplens::emulator
