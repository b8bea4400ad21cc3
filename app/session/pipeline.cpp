#include "session/pipeline.h"

#include "analysis/maps/alike_blocks.h"
#include "backends/emulator/emulator_backend.h"
#include "session/resolve/guessed_findings.h"
#include "timing/real_calls.h"

namespace warplens {
namespace {

HostScript script_of(const Document& document, const LaunchConfig& launch) {
    const Variant& variant = *document.variant();
    HostScript script{variant.host.value(), document.edits, document.numbers, 0, document.hardware.gpu};
    if (!variant.kernel_microseconds.empty())
        script.kernel_microseconds = evaluate(variant.kernel_microseconds, with_launch(document.numbers, launch));
    return script;
}

/// The inputs are in place, and no thread has touched anything.
AccessMaps maps_before_launch(const BoundLaunch& bound) {
    AccessMaps maps{.totals = std::vector<BufferTotals>(bound.buffers.size())};
    for (const u64 size : map_sizes(bound)) maps.data.emplace_back(size);
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        if (const SharedBytes& contents = bound.buffer(buffer).contents)
            maps.data[map_index(buffer, MapKind::values)] = Bytes(contents->as<u8>());
    }
    return maps;
}

/// Names what differs among a step's launches: the kernel, the launch, or numbers.
Message label_among(const Document& document, const Document& main, const TimingChoice& choice) {
    bool by_variant = false;
    bool by_block = false;
    bool by_grid = false;
    Numbers numbers;
    for (const Rival& rival : choice.against) {
        by_variant |= rival.variant != main.variant()->id;
        if (rival.variant == document.variant()->id)
            numbers.insert(rival.overrides.numbers.begin(), rival.overrides.numbers.end());
        if (rival.variant != main.variant()->id) continue;
        by_block |= rival.overrides.block.has_value();
        by_grid |= !rival.overrides.grid.empty();
    }
    std::vector<Message> parts;
    if (by_variant) parts.push_back(translated(document.variant()->label));
    const LaunchConfig launch = launch_of(document_to_time(document, choice));
    if (by_grid || by_block)
        parts.emplace_back(by_grid ? Message(chevrons(launch)) : Message(block_words(launch.block)));
    for (const auto& [name, value] : numbers) {
        if (document.variant()->takes(name))
            parts.emplace_back(fmt::format("{} = {}", name, document.numbers.at(name)));
    }
    Message label;
    for (const Message& part : parts) label += label.empty() ? part : ", " + part;
    return label;
}

/// The whole of a host program, and otherwise the kernel alone.
ComparedTime compared_time(const Message& label, const DocumentResult& result, const TimedLaunch& timed) {
    if (result.program)
        return {label, Seconds{result.program->seconds(), !result.program->is_measured()}, result.program->origin};
    if (!timed.kernel_time()) return {label, std::nullopt, capitalised(timed.kernel_origin())};
    return {label, timed.kernel_time(), counted(elements_of(timed.spec), "element") + ", " + timed.kernel_origin(),
            timed.timing.estimate};
}

std::pair<LaunchSpec, TimingRequest> what_to_time(const Document& document, const ResolvedLaunch& resolved,
                                                  const TimingChoice& choice) {
    const Document timed = document_to_time(document, choice);
    return {timed == document ? resolved.spec : spec_of(timed),
            {.cpu_loop = resolved.cpu_loop, .cache = choice.cache, .gpu = document.hardware.gpu}};
}

}  // namespace

Document document_to_time(const Document& document, const TimingChoice& choice) {
    Document timed = choice.large ? filling_the_gpu(document).value_or(document) : document;
    if (choice.keeps_grid && timed != document && document.fit == Fit::off) set_grid(timed, document.grid);
    return timed;
}

Hardware Pipeline::hardware(const std::string& gpu) const {
    const gpu::Device& device = launcher_.device();
    const model::GpuPtr chosen = model::chosen_gpu(launcher_, gpu);
    return launcher_.has_gpu() ? Hardware{chosen, device.multiprocessors, true, device.free_bytes} : Hardware{chosen};
}

DocumentResult Pipeline::prepare(const Document& document, const RunOptions& options) {
    ResolvedLaunch resolved = resolve_launch(document, launcher_, options.strictness, options.stop);
    return {{launcher_.bind(resolved.spec)}, document, std::move(resolved)};
}

DocumentResult Pipeline::run(DocumentResult prepared, const RunOptions& options) {
    DocumentResult result = std::move(prepared);
    const Document& document = result.document;
    const LaunchSpec& spec = result.resolved.spec;
    if (document.has_host_script()) {
        const HostScript script = script_of(document, spec.launch);
        result.program = document.before_launch ? model_until_filled(launcher_, script, spec)
                                                : run_host_script(launcher_, script, spec, options.stop);
    }
    if (document.before_launch) {
        result.maps = maps_before_launch(result.bound());
        return result;
    }
    if (const Variant* variant = document.variant(); variant != nullptr && variant->schedule)
        result.schedule =
            find_block_schedule(profiler_, spec, *variant->schedule, *document.hardware.gpu, options.stop);
    RunResult& run = result;
    run = launcher_.run(result.launch, {.goal = options.checks ? Goal::maps_and_checks : Goal::maps,
                                        .coverage = options.coverage,
                                        .stop = options.stop,
                                        .progress = &launcher_.progress(),
                                        .target = options.checks ? nullptr : options.target});
    qualify_findings(run.report.findings, result.resolved, result.bound());
    if (document.is_users() && !options.checks) result.pattern = pattern_in(result.bound(), options.stop);
    return result;
}

Pattern Pipeline::pattern_in(const BoundLaunch& bound, const std::stop_token& stop) {
    constexpr u64 small_size = 4096;
    const bool cooperates =
        bound.kernel->flat.uses("bar") || bound.kernel->flat.uses("barrier") || bound.kernel->flat.uses("shfl");
    if (bound.refusal || !cooperates || !bound.fits_maps()) return Pattern::other;
    return *patterns_.get({bound.kernel, bound.launch().block_threads(), std::min(elements_of(bound.spec), small_size)},
                          1, [&] { return pattern_of(bound, emulator::replay(bound, 0, false, stop).lineage); });
}

CheckReport Pipeline::check(const DocumentResult& result, Coverage coverage, const std::stop_token& stop) {
    RunResult checked = launcher_.run(
        result.launch, {.goal = Goal::checks, .coverage = coverage, .stop = stop, .progress = &launcher_.progress()});
    checked.report.block_runs = alike_blocks(checked);
    qualify_findings(checked.report.findings, result.resolved, result.bound());
    return std::move(checked.report);
}

TimedLaunch Pipeline::time_alone(const DocumentResult& result, const TimingChoice& choice,
                                 const std::stop_token& stop) {
    const auto [spec, request] = what_to_time(result.document, result.resolved, choice);
    // A few threads at the large size would keep a GPU busy for minutes under its guards.
    constexpr double longest_seconds = 0.1;
    TimedLaunch estimated = estimate_timing(profiler_, spec, request, stop);
    if (!choice.large || !choice.keeps_grid || !estimated.timing.estimate ||
        estimated.timing.estimate->seconds < longest_seconds)
        return time_launch(profiler_, spec, result.report, request, stop);
    if (launcher_.has_gpu()) estimated.timing.no_gpu_time = tr("so few threads would take too long to measure");
    return estimated;
}

TimedLaunch Pipeline::estimate(const Document& document, const ResolvedLaunch& resolved, const TimingChoice& choice,
                               const std::stop_token& stop) {
    const auto [spec, request] = what_to_time(document, resolved, choice);
    return estimate_timing(profiler_, spec, request, stop);
}

TimedLaunch Pipeline::time(const DocumentResult& result, const TimingChoice& choice, const std::stop_token& stop) {
    TimedLaunch timed = time_alone(result, choice, stop);
    const Document& main = result.document;
    if (main.is_users() || main.edited) return timed;
    for (const Rival& rival : choice.against) {
        const Document document = rival_of(main, rival);
        if (document == main) continue;
        const DocumentResult other = run(document, {.stop = stop});
        timed.compared.push_back(compared_time(label_among(document, main, choice), other,
                                               other.program ? TimedLaunch{} : time_alone(other, choice, stop)));
    }
    if (!timed.compared.empty())
        timed.compared.push_back(compared_time(label_among(main, main, choice), result, timed));
    return timed;
}

Replay Pipeline::replay(const DocumentResult& result, u32 block, const std::stop_token& stop) {
    const bool after_earlier = replays_earlier_blocks(result, block);
    Replay replay{.trace = emulator::replay(result.bound(), block, after_earlier, stop),
                  .provisional = !result.report.is_complete() && !after_earlier};
    const LessonPtr lesson = result.document.lesson();
    if (!lesson || result.document.edited) return replay;
    for (const std::string& id : lesson->compare) {
        Document other = result.document;
        other.source = LessonSource{lesson, lesson->variant_named(id)};
        // The same block of another variant must stand for the same outputs.
        if (other.variant()->covers != result.document.variant()->covers) break;
        const LaunchPtr compared = launcher_.bind(spec_of(other));
        if (compared->refusal) break;
        const Lineage lineage = emulator::replay(*compared, block, false, stop).lineage;
        if (lineage.truncated) break;
        replay.compared_reads.push_back(lineage.global_reads);
    }
    return replay;
}

bool replays_earlier_blocks(const RunResult& result, u32 block) {
    constexpr u64 few_threads = 4096;
    if (result.report.is_complete()) return result.report.blocks_interact;
    return u64{block} * result.bound().launch().block_threads() <= few_threads;
}

DocumentResult without_maps(const DocumentResult& result) {
    const CheckReport& report = result.report;
    const CheckReport brief{.findings = report.findings,
                            .is_checked = report.is_checked,
                            .unchecked = report.unchecked,
                            .blocks_interact = report.blocks_interact};
    return {{.launch = result.launch, .report = brief}, result.document, result.resolved, result.program};
}

}  // namespace warplens
