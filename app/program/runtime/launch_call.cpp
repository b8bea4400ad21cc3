// A launch: from the program's arguments to the Launcher, and its results back into the program's memory.
#include "base/clock.h"
#include "base/text.h"
#include "core/limits.h"
#include "program/checks/launch_check.h"
#include "program/memory/array_shapes.h"
#include "program/runtime/runtime.h"

namespace warplens {
namespace {

bool are_same(const std::vector<SharedBytes>& arguments, const std::vector<SharedBytes>& others) {
    return std::ranges::equal(arguments, others, [](const SharedBytes& a, const SharedBytes& b) {
        return std::ranges::equal(a->as<u8>(), b->as<u8>());
    });
}

bool are_same(const std::vector<Allocation>& allocations, const std::vector<Allocation>& others) {
    const auto is_untouched = [](const Allocation& a, const Allocation& b) {
        return a.address == b.address && a.shape == b.shape && a.contents == b.contents && a.set_bytes == b.set_bytes;
    };
    return std::ranges::equal(allocations, others, is_untouched);
}

/// Every word of the arguments that could be a pointer, and the variables that the kernel names.
std::vector<u64> pointers_of(const ProgramKernel& kernel, const std::vector<SharedBytes>& arguments) {
    std::vector<u64> pointers(kernel.code->flat.placed_variables.begin(), kernel.code->flat.placed_variables.end());
    for (const SharedBytes& argument : arguments)
        pointers.insert(pointers.end(), argument->as<u64>().begin(), argument->as<u64>().end());
    return pointers;
}

u64 accessed_bytes(const RunResult& result) {
    u64 bytes = 0;
    for (size_t buffer = 0; buffer < result.maps.totals.size(); ++buffer)
        bytes += (result.maps.totals[buffer].reads + result.maps.totals[buffer].writes) *
                 result.bound().buffer(buffer).shape.element_bytes();
    return bytes;
}

PendingWork::Atomics atomics_of(const ptx::Kernel& kernel) {
    auto widest = PendingWork::Atomics::none;
    for (const ptx::Instruction& instruction : kernel.code) {
        if (instruction.opcode != "atom" && instruction.opcode != "red") continue;
        if (instruction.has("sys")) return PendingWork::Atomics::of_system;
        widest = PendingWork::Atomics::of_device;
    }
    return widest;
}

/// A guarded access takes a GPU about a microsecond, and a single warp has nothing else to do meanwhile.
bool is_too_serial_for_gpu(const BoundLaunch& launch) {
    constexpr u64 long_array = u64{1} << 22;
    return launch.launch().grid.count() == 1 && launch.launch().block_threads() <= warp_size &&
           std::ranges::any_of(launch.regions, [](const Region& it) { return it.shape.count >= long_array; });
}

/// As CUDA words it.
std::string assertion_text(const Stop& stop, const LaunchConfig& launch, const std::string& file,
                           const std::string& kernel) {
    const Dim3 block = launch.grid.at(launch.block_of(stop.thread));
    const Dim3 thread = launch.block.at(launch.rank_of(stop.thread));
    return fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n", file, stop.line,
                       kernel, block.x, block.y, block.z, thread.x, thread.y, thread.z, stop.detail);
}

}  // namespace

RunResult Runtime::run_checked(const LaunchPtr& launch, Coverage coverage) {
    if (options_.only_emulates || is_too_serial_for_gpu(*launch))
        return launcher_.check(launch, {.stop = options_.stop, .coverage = coverage});
    // Only the emulator prints.
    if (!launcher_.has_gpu() || launch->kernel->flat.uses("printf"))
        return launcher_.run(launch, options_.stop, coverage);

    RunResult result = launcher_.run_unchecked(launch, nullptr, options_.stop, coverage);
    if (result.report.is_checked) return result;
    result.report.sample.emplace();
    if (coverage == Coverage::none || (check_time_left_.count() <= 0 && !options_.checks_all)) return result;
    // To check some blocks the emulator must compute them all, which may take far longer than the GPU did.
    const auto start = Clock::now();
    try {
        const Deadline deadline(options_.stop, check_time_left_);
        result.report =
            launcher_.complete(launch, options_.checks_all ? options_.stop : deadline.token(), coverage).report;
    } catch (const Cancelled&) {
        if (options_.stop.stop_requested()) throw;
    }
    check_time_left_ -= Clock::now() - start;
    return result;
}

void Runtime::check_last_launches() try {
    std::vector<std::pair<const ProgramKernel*, Skipped>> last(skipped_.begin(), skipped_.end());
    std::ranges::sort(last, {}, [](const auto& entry) { return entry.second.number; });
    for (const auto& [kernel, skipped] : last) {
        if (check_time_left_.count() <= 0) return;
        RunResult result =
            launcher_.check(launcher_.bind(skipped.spec), {.stop = options_.stop, .coverage = Coverage::sample});
        // Those are known already, and by now their arrays may have been freed.
        std::erase_if(result.report.findings, [](const Finding& it) { return it.kind == FindingKind::out_of_bounds; });
        LaunchCheck(skipped.site, *kernel, result, memory_, flow_, log_).report();
        if (skipped.number < trace_.launches.size()) trace_.set_sample(skipped.number, result.report.sample);
    }
} catch (const Cancelled&) {
    return;  // They stay among the launches that the report calls unchecked.
}

LaunchSpec Runtime::spec_for(const ProgramKernel& kernel, const LaunchConfig& config,
                             const std::vector<SharedBytes>& arguments, std::vector<Allocation> allocations) const {
    return {.launch = config,
            .schedule = options_.schedule,
            .max_steps = options_.max_steps,
            .recorded = std::make_shared<RecordedLaunch>(kernel.code, arguments, std::move(allocations),
                                                         kernel.most_shared_bytes)};
}

LaunchSpec Runtime::whole_spec_for(const ProgramKernel& kernel, const LaunchConfig& config,
                                   const std::vector<SharedBytes>& arguments) {
    std::vector<Allocation> allocations;
    for (const AllocationId id : memory_.reachable_from(pointers_of(kernel, arguments)))
        allocations.push_back(memory_[id]);
    return spec_for(kernel, config, arguments, std::move(allocations));
}

Runtime::Outcome& Runtime::outcome_of(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                                      const std::vector<SharedBytes>& arguments) {
    Outcome& outcome = latest_outcomes_[&kernel];
    const bool may_repeat =
        outcome.is_repeatable && outcome.config == config && are_same(outcome.inputs->arguments, arguments);
    const bool will_be_kept = options_.keeps_launches && !kernel.in_library && kept_.wants_next(site.line);
    const auto run_on = [&](std::vector<Allocation> slices) {
        return run_checked(launcher_.bind(spec_for(kernel, config, arguments, std::move(slices))),
                           options_.checks_all ? Coverage::all : Coverage::within_budget);
    };
    if (!may_repeat && !will_be_kept) {
        if (std::optional<RunResult> result = slices_.try_launch(&kernel, pointers_of(kernel, arguments), run_on))
            return outcome = take_result(site, kernel, std::move(*result));
    }
    const LaunchSpec spec = whole_spec_for(kernel, config, arguments);
    if (may_repeat && are_same(outcome.inputs->allocations, spec.recorded->allocations)) return outcome;
    return outcome =
               take_result(site, kernel, run_checked(launcher_.bind(spec), budget_.coverage_for(&kernel, config)));
}

Runtime::Outcome Runtime::take_result(const CallSite& site, const ProgramKernel& kernel, RunResult result) {
    const LaunchSpec& spec = result.bound().spec;
    budget_.spend(result.report.requests_checked);
    skipped_.erase(&kernel);
    if (result.report.sample && result.report.sample->empty()) skipped_[&kernel] = {site, spec, trace_.launch_count};
    note_used_elements(result.bound(), result.maps);
    Outcome outcome{.config = spec.launch,
                    .inputs = spec.recorded,
                    .footprints = footprints_of(result, memory_),
                    .accessed_bytes = accessed_bytes(result),
                    .sample = result.report.sample};
    slices_.launched(&kernel, outcome.footprints, outcome.accessed_bytes);
    const auto is_fault = [&](const Finding& it) {
        return it.severity == Severity::error &&
               (it.kind != FindingKind::uninitialized_read || it.region < result.bound().first_allocation);
    };
    const bool is_faulty = std::ranges::any_of(result.report.findings, is_fault);
    unset_.begin_launch(outcome.footprints, is_faulty || !result.report.output.empty());
    outcome.fault = LaunchCheck(site, kernel, result, memory_, flow_, log_).report();
    for (const PrintedText& printed : result.report.output) outcome.output += printed.text;

    latest_report_ = {.findings = result.report.findings,
                      .is_checked = result.report.is_checked,
                      .unchecked = result.report.unchecked};
    Message unchecked = result.report.sample ? Message() : result.report.unchecked;
    if (result.report.output_truncated)
        unchecked = tr("it prints over {}, and the rest is lost", format_bytes(limits::printed_bytes));
    if (!unchecked.empty()) log_.note_unchecked(tr("the launch on {}: {}", trace_.name_of(site.line), unchecked));
    for (const Stop& stop : result.maps.stops) {
        if (stop.cause == StopCause::step_limit || stop.cause == StopCause::endless) throw ProgramStopped("");
        if (stop.cause == StopCause::assertion)
            assertion_output_ +=
                assertion_text(stop, spec.launch, trace_.files.at(kernel.file), kernel.code->flat.name);
    }

    // What comes of a faulty launch, or of faulty data, needs no finding of its own.
    const auto reads_spoilt = [&](const SharedFootprint& it) { return log_.is_explained(it->allocation); };
    if (std::ranges::any_of(outcome.footprints, reads_spoilt) || (!kernel.in_library && is_faulty)) {
        for (const SharedFootprint& footprint : outcome.footprints) {
            if (!footprint->written.empty()) log_.explain(footprint->allocation);
        }
    }
    unset_.end_launch(outcome.footprints);
    short_grids_.launched(site.line, result, outcome.footprints);
    outcome.is_repeatable = std::ranges::none_of(outcome.footprints, &Footprint::changes_values);
    if (!outcome.is_repeatable) store_results(result, memory_.device());
    modules_.tidy_heap();
    return outcome;
}

double Runtime::launch_seconds(const ProgramKernel& kernel, const Outcome& outcome) {
    const auto spec = [&] {
        return LaunchSpec{.launch = outcome.config, .max_steps = options_.max_steps, .recorded = outcome.inputs};
    };
    const model::EstimatePtr estimate =
        options_.shows_times
            ? times_.estimate(kernel, outcome.config, outcome.inputs->arguments, outcome.accessed_bytes, spec)
            : nullptr;
    if (const std::optional<u32> listed = step().launch) trace_.launches[*listed].estimate = estimate;
    return estimate ? estimate->seconds
                    : gpu().launch_seconds + static_cast<double>(outcome.accessed_bytes) / gpu().dram_read_bytes;
}

void Runtime::note_launch(const CallSite& site, const ProgramKernel& kernel, const Outcome& outcome) {
    std::shared_ptr<const Allocation> picture;
    for (const SharedFootprint& footprint : outcome.footprints) {
        const AllocationId id = footprint->allocation;
        const Allocation& allocation = memory_[id];
        if (memory_.record(id).is_variable && memory_.record(id).in_library) continue;
        const u32 array = memory_.array_of(id);
        const u64 size = allocation.shape.element_bytes();
        trace_.arrays[array].type = allocation.shape.type;
        if (!footprint->read.empty()) note_use(array, ArrayUse::Kind::read, {}, bytes_in(footprint->read) / size);
        if (footprint->written.empty()) continue;
        const u64 first = footprint->written.front().first;
        note_use(array, ArrayUse::Kind::write, sample_of(allocation, first, footprint->written.back().second - first),
                 bytes_in(footprint->written) / size);
        if (allocation.shape.columns > 0 && allocation.shape.channels <= 4 && options_.keeps_launches)
            picture = std::make_shared<Allocation>(allocation);
    }

    const bool is_listed = trace_.launches.size() < limits::program_steps;
    if (is_listed) trace_.launches.push_back({step().call.function, site.line, kernel.file, outcome.config});
    trace_.set_sample(trace_.launch_count++, outcome.sample);
    if (!is_listed) return;
    step().launch = static_cast<u32>(trace_.launches.size() - 1);
    if (!options_.keeps_launches || !outcome.inputs || kernel.in_library) return;
    trace_.launches.back().recorded = outcome.inputs;
    trace_.launches.back().picture = picture;
    kept_.admit_latest(trace_.launches);
}

CudaCode Runtime::refuse_launch(const CallSite& site, const ProgramKernel& kernel, const LaunchSpec& spec,
                                const LaunchRefusal& refusal) {
    log_.add({.kind = FindingKind::invalid_launch,
              .line = site.line,
              .message = tr("CUDA refuses the launch on {}: {}. The error is {}.", trace_.name_of(site.line),
                            refusal.reason, refused_launch_error),
              .fix = refusal.fix + tr(" A refused launch is silent unless the program calls cudaGetLastError().")});
    for (const Allocation& allocation : spec.recorded->allocations)
        log_.explain(memory_.near(allocation.address).value());
    note_launch(site, kernel, {spec.launch, spec.recorded});
    return end(site, CudaCode::invalid_value, true);
}

CudaCode Runtime::launch(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                         const std::vector<SharedBytes>& arguments, u64 stream, ScriptedTime scripted) {
    const ptx::Kernel& code = kernel.code->flat;
    const bool is_alive = begin(site, HostCall::Kind::launch);
    step().call.function = code.name.substr(0, kernel.in_library ? code.name.find('<') : std::string::npos);
    step().call.launch = config;
    if (!is_alive || fault_ != CudaCode::success) return end(site, CudaCode::success);
    if (!streams_.has_stream(stream))
        return end({site.line, step().call.function, {}, {}, false}, CudaCode::invalid_handle);

    if (const auto refusal = refusal_of(config, kernel.static_shared_bytes, kernel.most_shared_bytes))
        return refuse_launch(site, kernel, whole_spec_for(kernel, config, arguments), *refusal);

    shape_arrays(memory_, code.parameters, arguments, config);
    Outcome& outcome = outcome_of(site, kernel, config, arguments);
    note_launch(site, kernel, outcome);
    const double seconds = launch_seconds(kernel, outcome);
    if (!outcome.is_repeatable) outcome.inputs = nullptr;

    const Stamp stamp = enqueue(stream, scripted.extra_seconds + std::max(seconds, scripted.least_seconds));
    fault_ = outcome.fault;
    if (fault_ != CudaCode::success) log_.close();
    const PendingWork::Atomics atomics = atomics_of(code);
    for (const SharedFootprint& footprint : outcome.footprints) add_work(site, stamp, footprint, atomics);
    flow_.launched(site.line, outcome.footprints, !outcome.output.empty() || site.in_library);

    if (!outcome.output.empty()) {
        constexpr u64 printf_buffer_bytes = u64{8} << 20;
        if (device_output_.size() < printf_buffer_bytes) device_output_ += outcome.output;
        const auto print = std::ranges::find(code.code, "printf", &ptx::Instruction::opcode);
        lost_output_ = {
            .kind = FindingKind::lost_output,
            .line = site.line,
            .related = {{kernel.file, print->line}},
            .message = tr("{} on {} prints, but the program ends without waiting for it, so its output never appears.",
                          step().call.function, trace_.name_of(site.line)),
            .fix = tr("Call cudaDeviceSynchronize() before main returns."),
            .step = log_.step()};
    }
    return end(site, CudaCode::success);
}

}  // namespace warplens
