#include "engine/emulation.h"

#include <fmt/format.h>

#include "analysis/barrier_check.h"
#include "analysis/output_log.h"
#include "analysis/picture_findings.h"
#include "analysis/picture_recorder.h"
#include "analysis/tracer.h"
#include "analysis/traffic.h"
#include "analysis/uninitialised_check.h"
#include "emulator/machine.h"
#include "engine/quick_run.h"
#include "model/words.h"

namespace warplens {
namespace {

/// Runs the launch's first `blocks` blocks, and returns memory as they leave it.
std::vector<Bytes> run_blocks(const Prepared& prepared, u64 blocks, std::vector<Observer*> observers,
                              const Control& control, bool then_last = false) {
    std::vector<Bytes> memory = emulator::initial_memory(prepared.job);
    if (prepared.job.refusal || blocks == 0) return memory;
    emulator::Machine machine(prepared.program, prepared.job, memory, std::move(observers), control.stop);
    for (u32 block = 0; block < blocks; ++block) {
        if (!machine.run_block(block)) return memory;
        control.report(block / static_cast<double>(blocks));
    }
    const u64 all = prepared.job.launch().grid.count();
    if (then_last && blocks < all) machine.run_block(static_cast<u32>(all - 1));
    return memory;
}

void require_fit(const Job& job) {
    if (!fits_emulator(job)) {
        throw InputError(tr("{} are more than the emulator's limit of {}", counted(job.launch().threads(), "thread"),
                            grouped(limits::emulated_threads)));
    }
}

std::optional<Finding> check_result(Workshop& workshop, const Job& job, const Picture& picture,
                                    const std::stop_token& stop) {
    if (!job.scene.reference || job.refusal || !picture.stops.empty()) return std::nullopt;
    Scene scene{.code = *job.scene.reference,
                .launch = {.block = {warp_size}},
                .arguments = job.scene.arguments,
                .max_steps = ~u64{0}};
    const auto reference = workshop.prepare(scene);
    const std::optional<size_t> output = reference->job.buffer_named(job.scene.output);
    if (!output) return std::nullopt;
    return compare_with_reference(job, picture, run_blocks(*reference, 1, {}, {stop})[reference->job.buffers[*output]]);
}

/// Runs the blocks one after another, with the checks that know every access's history.
Checked exact_run(const Prepared& prepared, const Control& control, u64 blocks) {
    const Job& job = prepared.job;
    Checked checked;
    Verdict& verdict = checked.verdict;
    Canvas canvas(job, false);
    PictureRecorder recorder(job, canvas);
    Ordering ordering(job);
    RaceCheck races(job, ordering);
    UninitialisedCheck uninitialised(job, ordering, races);
    BarrierCheck barriers(job);
    TrafficCounter traffic(job, verdict);
    OutputLog output(verdict);
    std::vector<Bytes> memory = run_blocks(
        prepared, blocks, {&ordering, &races, &uninitialised, &barriers, &traffic, &output, &recorder}, control, true);
    recorder.hand_in();
    checked.picture = canvas.finish(std::move(memory));
    for (const auto& more : {races.findings(), uninitialised.findings(), barriers.findings()})
        verdict.findings.insert(verdict.findings.end(), more.begin(), more.end());
    verdict.blocks_interact = races.blocks_interact();
    return checked;
}

}  // namespace

bool fits_emulator(const Job& job) {
    return job.refusal || job.launch().threads() <= limits::emulated_threads;
}

Picture emulate(const Prepared& prepared, const Control& control) {
    require_fit(prepared.job);
    const Job& job = prepared.job;
    if (auto quick = job.refusal || control.exact_only ? std::nullopt : quick_run(prepared, false, control))
        return std::move(quick->picture);
    Canvas canvas(job, false);
    PictureRecorder recorder(job, canvas);
    std::vector<Bytes> memory = run_blocks(prepared, job.launch().grid.count(), {&recorder}, control);
    recorder.hand_in();
    return canvas.finish(std::move(memory));
}

Checked check(Workshop& workshop, const Prepared& prepared, const Control& control, u64 most_blocks) {
    const Job& job = prepared.job;
    const bool whole = most_blocks >= job.launch().grid.count();
    if (whole) require_fit(job);
    if (job.refusal) return {emulate(prepared), {.findings = findings_of(job, {})}};

    std::optional<Checked> quick = whole && !control.exact_only ? quick_run(prepared, true, control) : std::nullopt;
    Checked checked =
        quick ? std::move(*quick) : exact_run(prepared, control, std::min(job.launch().grid.count(), most_blocks));
    Verdict& verdict = checked.verdict;
    const std::vector<Finding> seen = findings_of(job, checked.picture);
    verdict.findings.insert(verdict.findings.begin(), seen.begin(), seen.end());
    if (const auto wrong = check_result(workshop, job, checked.picture, control.stop))
        verdict.findings.push_back(*wrong);
    std::ranges::stable_sort(verdict.findings, {}, &Finding::kind);
    if (checked.picture.threads_run < job.launch().threads())
        verdict.gap = tr("the blocks after the endless loop did not run");
    return checked;
}

Trace replay(const Prepared& prepared, u32 block, bool after_earlier_blocks, const std::stop_token& stop) {
    const Job& job = prepared.job;
    std::vector<Bytes> memory = run_blocks(prepared, after_earlier_blocks ? block : 0, {}, {stop});
    const emulator::Program detailed = emulator::decode(*prepared.built->kernel, job, true);
    std::optional<emulator::Machine> machine;
    Tracer tracer(job, [&] { machine->halt(); });
    machine.emplace(detailed, job, memory, std::vector<Observer*>{&tracer}, stop).run_block(block);
    return tracer.finish();
}

}  // namespace warplens
