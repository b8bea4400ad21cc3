// A launch: its place in the trace and in its stream, its time, its output and its error.
#include "core/limits.h"
#include "program/memory/array_shapes.h"
#include "program/runtime/runtime.h"

namespace warplens {

u32 Runtime::blocks_an_sm(const ProgramKernel& kernel, u32 threads, u64 shared_bytes) const {
    return gpu::occupancy_of(facts_.device(), threads, kernel.use.registers, kernel.static_shared_bytes + shared_bytes,
                             kernel.rules.most_shared_bytes)
        .blocks;
}

std::vector<SharedBytes> Runtime::with_device_addresses(const ptx::Kernel& kernel,
                                                        std::vector<SharedBytes> arguments) const {
    for (const Parameter& parameter : kernel.parameters) {
        const u64 pointer = parameter.is_pointer ? value_of(parameter, arguments) : 0;
        if (!memory_.registered_at(pointer)) continue;
        Bytes bytes(arguments[parameter.position]->as<u8>());
        store_bits(bytes.data() + parameter.offset, memory_.device_address(pointer), sizeof(u64));
        arguments[parameter.position] = std::make_shared<Bytes>(std::move(bytes));
    }
    return arguments;
}

void Runtime::note_uses(const Footprint& footprint) {
    const Allocation& allocation = memory_[footprint.allocation];
    const u32 array = memory_.array_of(footprint.allocation);
    const u64 size = allocation.shape.element_bytes();
    trace_.arrays[array].type = allocation.shape.type;
    if (!footprint.read.empty()) note_use(array, ArrayUse::Kind::read, {}, bytes_in(footprint.read) / size);
    if (footprint.written.empty()) return;
    const u64 first = footprint.written.front().first;
    note_use(array, ArrayUse::Kind::write, sample_of(allocation, first, footprint.written.back().second - first),
             bytes_in(footprint.written) / size);
}

void Runtime::note_launch(const CallSite& site, const ProgramKernel& kernel, const LaunchOutcome& outcome) {
    std::vector<KeptArray> arrays;
    for (const SharedFootprint& footprint : outcome.footprints) {
        const AllocationId id = footprint->allocation;
        if (memory_.record(id).is_variable && memory_.record(id).in_library) continue;
        note_uses(*footprint);
        if (options_.keeps_launches) arrays.push_back({memory_.array_of(id), memory_[id], !footprint->written.empty()});
    }

    const bool is_listed = trace_.launches.size() < limits::program_steps;
    if (is_listed) trace_.launches.push_back({step().call.function, site.line, kernel.file, outcome.config});
    trace_.set_sample(trace_.launch_count++, outcome.sample);
    if (!is_listed) return;
    step().launch = static_cast<u32>(trace_.launches.size() - 1);
    if (!kernel.in_library) trace_.launches.back().kernel_address = kernel.host_address;
    if (!options_.keeps_launches || !outcome.inputs || kernel.in_library) return;
    trace_.launches.back().recorded = outcome.inputs;
    trace_.launches.back().arrays = std::move(arrays);
    kept_.admit_latest(trace_.launches);
}

CudaCode Runtime::refuse_launch(const CallSite& site, const ProgramKernel& kernel, const LaunchSpec& spec,
                                const LaunchRefusal& refusal) {
    observers_.notify(&RuntimeObserver::launch_refused, site, refusal, spec.recorded->allocations);
    note_launch(site, kernel, {spec.launch, spec.recorded});
    if (const std::optional<u32> listed = step().launch) trace_.launches[*listed].is_refused = true;
    return end(site, refusal.error, true);
}

CudaCode Runtime::launch(const CallSite& site, const ProgramKernel& kernel, const LaunchConfig& config,
                         const std::vector<SharedBytes>& given, u64 stream, ScriptedTime scripted) {
    const bool is_alive = begin(site, HostCall::Kind::launch);
    step().call.function = kernel.short_name();
    step().call.launch = config;
    if (!is_alive || fault_ != CudaCode::success) return end(site, CudaCode::success);
    if (!streams_.has_stream(stream))
        return end({site.line, step().call.function, {}, {}, false}, CudaCode::invalid_handle);

    const std::vector<SharedBytes> arguments = with_device_addresses(kernel.code->flat, given);
    shape_arrays(memory_, kernel.code->flat, arguments, config, options_.keeps_launches);
    if (const auto refusal =
            refusal_of(config, kernel.static_shared_bytes, kernel.code->flat.most_threads, kernel.rules))
        return refuse_launch(site, kernel, runner_.whole_spec_for(kernel, config, arguments), *refusal);

    const bool will_be_kept = options_.keeps_launches && !kernel.in_library && kept_.wants_next(site.line);
    const LaunchOutcome outcome = runner_.outcome_of(site, kernel, config, arguments, will_be_kept);
    note_launch(site, kernel, outcome);
    const WorkTime time = times_.of_launch(kernel, outcome);
    if (const std::optional<u32> listed = step().launch) trace_.launches[*listed].estimate = time.estimate;
    step().is_measured = time.is_measured;

    const double blocks_at_once = facts_.device().multiprocessors *
                                  std::max(1U, blocks_an_sm(kernel, config.block_threads(), config.shared_bytes));
    const Stamp stamp =
        enqueue(stream, {.seconds = scripted.extra_seconds + std::max(time.seconds, scripted.least_seconds),
                         .share = std::min(1.0, static_cast<double>(config.grid.count()) / blocks_at_once)});
    latest_launch_ = stamp;
    fault_ = outcome.fault;
    const bool shares_with_host = std::ranges::any_of(kernel.code->flat.code, [](const ptx::Instruction& it) {
        return (it.opcode == "atom" || it.opcode == "red") && it.has("sys");
    });
    for (const SharedFootprint& footprint : outcome.footprints) add_work(site, stamp, footprint, shares_with_host);
    observers_.notify(&RuntimeObserver::launched, site, outcome.footprints, outcome.output.empty() ? nullptr : &kernel);
    constexpr u64 printf_buffer_bytes = u64{8} << 20;
    if (device_output_.size() < printf_buffer_bytes) device_output_ += outcome.output;
    assertion_output_ += outcome.assertions;
    return end(site, CudaCode::success);
}

}  // namespace warplens
