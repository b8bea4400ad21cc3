#include "program/launches/launch_runner.h"

#include "analysis/values/non_finite_check.h"
#include "base/clock.h"
#include "base/text.h"
#include "core/finding.h"

namespace warplens {
namespace {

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

/// A guarded access takes a GPU about a microsecond, and a single warp has nothing else to do meanwhile. Its threads
/// would also queue for the heap's lists, and its driver takes minutes to compile a deep recursion.
bool is_quicker_emulated(const BoundLaunch& launch) {
    const ptx::Kernel& kernel = launch.kernel->flat;
    if (kernel.calls_malloc() || kernel.recursion_depth > limits::recursion_depth) return true;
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

/// A benchmark may well compute with unset arrays, which a timed run finds cleared, as the checked one did.
bool is_sound(const RunResult& result) {
    const CheckReport& report = result.report;
    const auto is_harmless = [&](const Finding& it) {
        return it.severity != Severity::error || is_about_values(it.kind) ||
               (it.kind == FindingKind::uninitialized_read && it.region >= result.bound().first_allocation);
    };
    return report.is_checked && !(report.sample && report.sample->empty()) &&
           std::ranges::all_of(report.findings, is_harmless);
}

bool leaves_plain_values(const RunResult& result) {
    for (size_t buffer = 0; buffer < result.bound().buffers.size(); ++buffer) {
        if (!non_finite_written(result, buffer).empty()) return false;
    }
    return result.maps.bad_accesses.empty() && result.maps.stops.empty() &&
           find_kind(result.report.findings, FindingKind::uninitialized_read) == nullptr;
}

CudaCode fault_of(const RunResult& result, const ProgramMemory& memory) {
    if (illegal_access(result, memory) != nullptr) return CudaCode::illegal_address;
    if (find_kind(result.report.findings, FindingKind::misaligned) != nullptr) return CudaCode::misaligned_address;
    if (result.maps.stops.empty()) return CudaCode::success;
    return result.maps.stops.front().cause == StopCause::assertion ? CudaCode::assertion : CudaCode::launch_failure;
}

}  // namespace

const Finding* illegal_access(const RunResult& result, const ProgramMemory& memory) {
    const BoundLaunch& bound = result.bound();
    for (const Finding& finding : result.report.findings) {
        if (finding.kind != FindingKind::out_of_bounds) continue;
        const std::optional<AllocationId> id = finding.region >= bound.first_allocation
                                                   ? memory.near(bound.regions[finding.region].address)
                                                   : std::nullopt;
        if (finding.region == 0 || (id && memory[*id].is_freed)) return &finding;
    }
    return nullptr;
}

RunResult LaunchRunner::run_checked(const LaunchPtr& launch, Coverage coverage) {
    const auto run = [&](Goal goal, const std::stop_token& stop) {
        return launcher_.run(launch, {.goal = goal,
                                      .coverage = coverage,
                                      .stop = stop,
                                      .progress = options_.is_script ? nullptr : &launcher_.progress()});
    };
    if (options_.is_script || is_quicker_emulated(*launch)) return run(Goal::checks, options_.stop);
    // Only the emulator prints.
    if (!launcher_.has_gpu() || launch->kernel->flat.uses("printf")) return run(Goal::maps_and_checks, options_.stop);

    RunResult result = run(Goal::maps, options_.stop);
    if (result.report.is_checked) return result;
    result.report.sample.emplace();
    if (coverage == Coverage::none || (check_time_left_.count() <= 0 && !options_.checks_all)) return result;
    // To check some blocks the emulator must compute them all, which may take far longer than the GPU did.
    const auto start = Clock::now();
    try {
        const Deadline deadline(options_.stop, check_time_left_);
        result.report = run(Goal::checks, options_.checks_all ? options_.stop : deadline.token()).report;
    } catch (const Cancelled&) {
        if (options_.stop.stop_requested()) throw;
    }
    check_time_left_ -= Clock::now() - start;
    return result;
}

void LaunchRunner::check_last_launches() try {
    std::vector<std::pair<const ProgramKernel*, Skipped>> last(skipped_.begin(), skipped_.end());
    std::ranges::sort(last, {}, [](const auto& entry) { return entry.second.number; });
    for (const auto& [kernel, skipped] : last) {
        if (check_time_left_.count() <= 0) return;
        RunResult result =
            launcher_.run(skipped.spec, {.goal = Goal::checks, .coverage = Coverage::sample, .stop = options_.stop});
        // Those are known already, and by now their arrays may have been freed.
        std::erase_if(result.report.findings, [](const Finding& it) { return it.kind == FindingKind::out_of_bounds; });
        observers_.notify(&RuntimeObserver::kernel_checked_late, KernelRun{skipped.site, *kernel, result, {}});
        if (skipped.number < trace_.launches.size()) trace_.set_sample(skipped.number, result.report.sample);
    }
} catch (const Cancelled&) {
    return;  // They stay among the launches that the report calls unchecked.
}

LaunchSpec LaunchRunner::spec_for(const ProgramKernel& kernel, const LaunchConfig& config,
                                  const std::vector<SharedBytes>& arguments,
                                  std::vector<Allocation> allocations) const {
    return {.launch = config,
            .schedule = options_.schedule,
            .max_steps = options_.max_steps,
            .recorded = std::make_shared<RecordedLaunch>(kernel.code, arguments, std::move(allocations), kernel.rules,
                                                         options_.is_script)};
}

LaunchSpec LaunchRunner::whole_spec_for(const ProgramKernel& kernel, const LaunchConfig& config,
                                        const std::vector<SharedBytes>& arguments) {
    std::vector<Allocation> allocations;
    for (const AllocationId id : memory_.reachable_from(pointers_of(kernel, arguments)))
        allocations.push_back(memory_[id]);
    return spec_for(kernel, config, arguments, std::move(allocations));
}

LaunchOutcome LaunchRunner::outcome_of(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                                       const std::vector<SharedBytes>& arguments, bool will_be_kept) {
    const auto run_on = [&](const std::vector<Allocation>& allocations, Coverage coverage) {
        while (true) {
            RunResult result = run_checked(launcher_.bind(spec_for(kernel, config, arguments, allocations)), coverage);
            if (std::ranges::count(result.maps.stops, StopCause::recursion, &Stop::cause) == 0 ||
                !modules_.deepen(kernel))
                return result;
        }
    };
    const auto run_on_slices = [&](const std::vector<Allocation>& slices) {
        return run_on(slices, options_.checks_all ? Coverage::all : Coverage::within_budget);
    };
    if (!will_be_kept && !known_.knows_arguments(kernel, config, arguments)) {
        if (std::optional<RunResult> result =
                slices_.try_launch(&kernel, pointers_of(kernel, arguments), run_on_slices))
            return take_result(site, kernel, std::move(*result), true);
    }
    const LaunchSpec spec = whole_spec_for(kernel, config, arguments);
    if (std::optional<LaunchOutcome> repeated = known_.repeat(kernel, spec)) {
        if (repeated->is_plain) observers_.notify(&RuntimeObserver::kernel_repeated, site, kernel, *repeated);
        return std::move(*repeated);
    }
    return take_result(site, kernel, run_on(spec.recorded->allocations, budget_.coverage_for(&kernel, config)), false);
}

LaunchOutcome LaunchRunner::take_result(const CallSite& site, const ProgramKernel& kernel, RunResult result,
                                        bool is_on_slices) {
    const LaunchSpec& spec = result.bound().spec;
    budget_.spend(result.report.requests_checked);
    skipped_.erase(&kernel);
    if (result.report.sample && result.report.sample->empty()) skipped_[&kernel] = {site, spec, trace_.launch_count};
    note_used_elements(result.bound(), result.maps);
    LaunchOutcome outcome{.config = spec.launch,
                          .inputs = spec.recorded,
                          .footprints = footprints_of(result, memory_),
                          .accessed_bytes = accessed_bytes(result),
                          .sample = result.report.sample};
    slices_.launched(&kernel, outcome.footprints, outcome.accessed_bytes);
    outcome.fault = fault_of(result, memory_);
    outcome.is_sound = is_sound(result);
    observers_.notify(&RuntimeObserver::kernel_ran, KernelRun{site, kernel, result, outcome.footprints, outcome.fault});
    for (const PrintedText& printed : result.report.output) outcome.output += printed.text;

    Message unchecked = result.report.sample ? Message() : result.report.unchecked;
    if (result.report.output_truncated)
        unchecked = tr("it prints over {}, and the rest is lost", format_bytes(limits::printed_bytes));
    if (!unchecked.empty()) trace_.note_unchecked(tr("the launch on {}: {}", trace_.name_of(site.line), unchecked));
    for (const Stop& stop : result.maps.stops) {
        if (stop.cause == StopCause::step_limit || stop.cause == StopCause::endless) throw ProgramStopped("");
        if (stop.cause == StopCause::assertion)
            outcome.assertions +=
                assertion_text(stop, spec.launch, trace_.files.at(kernel.file), kernel.code->flat.name);
    }

    // Only a launch on whole arrays is remembered.
    outcome.is_plain = !is_on_slices && leaves_plain_values(result);
    if (std::ranges::any_of(outcome.footprints, &Footprint::changes_values)) store_results(result, memory_.device());
    if (!is_on_slices) known_.remember(kernel, outcome);
    modules_.tidy_heap();
    return outcome;
}

}  // namespace warplens
