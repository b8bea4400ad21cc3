// A launch: its place in the trace and in its stream, its time, its output and its error.
#include "core/limits.h"
#include "program/memory/array_shapes.h"
#include "program/runtime/runtime.h"

namespace warplens {
namespace {

QueuedWork::Atomics atomics_of(const ptx::Kernel& kernel) {
    auto widest = QueuedWork::Atomics::none;
    for (const ptx::Instruction& instruction : kernel.code) {
        if (instruction.opcode != "atom" && instruction.opcode != "red") continue;
        if (instruction.has("sys")) return QueuedWork::Atomics::of_system;
        widest = QueuedWork::Atomics::of_device;
    }
    return widest;
}

}  // namespace

double Runtime::launch_seconds(const ProgramKernel& kernel, const LaunchOutcome& outcome) {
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

void Runtime::note_launch(const CallSite& site, const ProgramKernel& kernel, const LaunchOutcome& outcome) {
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
    observers_.notify(&RuntimeObserver::launch_refused, site, refusal, spec.recorded->allocations);
    note_launch(site, kernel, {spec.launch, spec.recorded});
    return end(site, CudaCode::invalid_value, true);
}

CudaCode Runtime::launch(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                         const std::vector<SharedBytes>& arguments, u64 stream, ScriptedTime scripted) {
    const ptx::Kernel& code = kernel.code->flat;
    const bool is_alive = begin(site, HostCall::Kind::launch);
    step().call.function = kernel.short_name();
    step().call.launch = config;
    if (!is_alive || fault_ != CudaCode::success) return end(site, CudaCode::success);
    if (!streams_.has_stream(stream))
        return end({site.line, step().call.function, {}, {}, false}, CudaCode::invalid_handle);

    if (const auto refusal = refusal_of(config, kernel.static_shared_bytes, kernel.most_shared_bytes))
        return refuse_launch(site, kernel, runner_.whole_spec_for(kernel, config, arguments), *refusal);

    shape_arrays(memory_, code, arguments, config);
    const bool will_be_kept = options_.keeps_launches && !kernel.in_library && kept_.wants_next(site.line);
    LaunchOutcome& outcome = runner_.outcome_of(site, kernel, config, arguments, will_be_kept);
    note_launch(site, kernel, outcome);
    const double seconds = launch_seconds(kernel, outcome);
    if (!outcome.is_repeatable) outcome.inputs = nullptr;

    const gpu::Device& device = gpu().device;
    const double blocks_at_once =
        device.multiprocessors * std::clamp(device.threads_an_sm / config.block_threads(), 1U, device.blocks_an_sm);
    const Stamp stamp =
        enqueue(stream, {.seconds = scripted.extra_seconds + std::max(seconds, scripted.least_seconds),
                         .share = std::min(1.0, static_cast<double>(config.grid.count()) / blocks_at_once)});
    latest_launch_ = stamp;
    fault_ = outcome.fault;
    const QueuedWork::Atomics atomics = atomics_of(code);
    for (const SharedFootprint& footprint : outcome.footprints) add_work(site, stamp, footprint, atomics);
    observers_.notify(&RuntimeObserver::launched, site, kernel, outcome.footprints, !outcome.output.empty());
    constexpr u64 printf_buffer_bytes = u64{8} << 20;
    if (device_output_.size() < printf_buffer_bytes) device_output_ += outcome.output;
    assertion_output_ += outcome.assertions;
    return end(site, CudaCode::success);
}

}  // namespace warplens
