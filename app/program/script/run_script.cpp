#include "program/script/run_script.h"

#include <csignal>
#include <numeric>

#include "analysis/checks/gpu_safety.h"
#include "base/text.h"
#include "program/reading/launches.h"
#include "program/runtime/runtime.h"
#include "program/script/kernel_counts.h"
#include "program/script/script_memory.h"

namespace warplens {
namespace {

/// Managed pages move at about so many bytes a second, on any GPU.
constexpr double paging_rate = 5e9;

using Kind = HostCall::Kind;

/// What a run on other garbage gave. Whatever comes out differently depends on garbage, and so is garbage.
struct OtherRun {
    ProgramTrace trace;
    std::map<size_t, std::vector<i32>> printed;  ///< By step.
};

void mark_garbage(ValueSample& sample, const ValueSample& other) {
    constexpr u64 int_bits = (1U << sizeof(i32)) - 1;
    for (size_t at = 0; at < sample.first.size(); at += sizeof(i32)) {
        if (std::memcmp(&sample.first.at(at), &other.first.at(at), sizeof(i32)) != 0) sample.unset |= int_bits << at;
    }
    for (size_t at = 0; at < sample.last.size(); at += sizeof(i32)) {
        if (std::memcmp(&sample.last.at(at), &other.last.at(at), sizeof(i32)) != 0)
            sample.unset |= int_bits << (sample.first.size() + at);
    }
}

/// Plays the part of the program: it does what a script's own statements do, hands the rest to a Runtime, and says in
/// a lesson's words what came of each.
class ScriptRun final : private RuntimeObserver {
public:
    ScriptRun(Launcher& launcher, const LaunchSpec& spec, const ScriptKernels& kernels, const model::GpuPtr& gpu,
              u8 garbage, const OtherRun* other, const std::stop_token& stop)
        : lesson_launches_(kernels),
          other_(other),
          memory_(garbage),
          runtime_(launcher, memory_, trace_, {},
                   {.gpu = gpu,
                    .shows_times = true,
                    .max_steps = spec.max_steps,
                    .schedule = spec.schedule,
                    .only_emulates = true,
                    .garbage = garbage,
                    .stop = stop}) {
        runtime_.observers().add(*this);
        for (const auto& [name, launch] : kernels) {
            BoundLaunch layout{.regions = launch->kernel->flat.regions};
            kernels_[name] = {.code = launch->kernel, .static_shared_bytes = lay_out_arenas(layout)};
        }
    }

    OtherRun run(const std::vector<HostCall>& calls) {
        for (auto call = calls.begin(); call != calls.end() && !has_ended_; ++call) {
            note_ = {};
            perform(*call, {{0, call->line}, call->function, {}, {call->array, call->source}, call->checked});
            conclude(*call);
        }
        for (const auto& [name, array] : arrays_) {
            if (!array.is_freed && !has_ended_)
                report(
                    HostMistake::leak, array.line,
                    tr("{} is never freed. In a loop or a server, such leaks add up until an allocation fails.", name));
        }
        for (ProgramArray& array : trace_.arrays) array.type = Scalar::i32;
        return {std::move(trace_), std::move(printed_)};
    }

    /// Whether anything has been read that the script had not filled.
    [[nodiscard]] bool has_met_garbage() const { return has_met_garbage_; }

private:
    struct Array {
        MemoryKind memory = MemoryKind::pageable;
        int line = 0;
        u64 bytes = 0;
        u64 address = 0;
        bool is_freed = false;
        bool pages_on_device = false;  ///< For managed memory.
        u64 filled_bytes = 0;
        KernelCounts kernels;
    };

    void kernel_ran(const KernelRun& run) override {
        const CheckReport& checked = run.result.report;
        latest_report_ = {
            .findings = checked.findings, .is_checked = checked.is_checked, .unchecked = checked.unchecked};
    }

    /// Null when the name has no memory, or no longer has.
    Array* find(const std::string& name) {
        const auto entry = arrays_.find(name);
        return entry == arrays_.end() || entry->second.is_freed ? nullptr : &entry->second;
    }
    u64 address_of(const std::string& name) { return arrays_.contains(name) ? arrays_.at(name).address : 0; }

    /// Only the first problem of each kind is kept.
    void report(std::string_view id, int line, const Message& message) {
        if (std::ranges::count(trace_.problems, id, &HostProblem::id) == 0)
            trace_.problems.push_back({id, line, message});
    }
    void report(HostMistake mistake, int line, const Message& message) {
        report(name_in(host_mistake_names, mistake), line, message);
    }

    void forbid_real_calls() { trace_.why_not_real = tr("the real ones would crash warplens"); }

    void crash(const HostCall& call, const Message& cause) {
        note_ = cause;
        report(HostMistake::crash, call.line, tr("Line {}: {}", call.line, cause));
        forbid_real_calls();
        has_ended_ = true;
    }

    void crash_on_pointer(const HostCall& call) {
        crash(call, tr("{} is no memory that the host can use this way: the program crashes.", call.array));
    }

    void crash_past_end(const HostCall& call, const std::string& name) {
        crash(call,
              tr("{} goes through {} of {}, which has {}. What happens past its end is undefined, and often a crash.",
                 call.function, format_bytes(call.bytes), name, format_bytes(find(name)->bytes)));
    }

    void conclude(const HostCall& call) {
        const size_t index = trace_.steps.size() - 1;
        HostStep& step = trace_.steps.back();
        step.call = call;
        step.note = note_;
        step.output += memory_.take_output();
        if (step.on_host) step.on_host->end = runtime_.streams().host_time();
        const bool has_twin = other_ != nullptr && index < other_->trace.steps.size() &&
                              other_->trace.steps[index].uses.size() == step.uses.size();
        for (size_t use = 0; has_twin && use < step.uses.size(); ++use)
            mark_garbage(step.uses[use].values, other_->trace.steps[index].uses[use].values);
        if (step.error.empty()) return;

        step.note = call.checked ? tr("{} returns {}. CHECK prints it and ends the program.", call.function, step.error)
                                 : tr("{} returns {}, and nobody looks.", call.function, step.error);
        report(HostMistake::cuda_error, call.line, tr("Line {}: {}", call.line, step.note));
        if (call.checked) step.output += fmt::format("line {}: {}\n", call.line, step.error);
        has_ended_ = call.checked;
    }

    void perform(const HostCall& call, const CallSite& site) {
        switch (call.kind) {
        case Kind::allocate: allocate(call, site); break;
        case Kind::release: release(call, site); break;
        case Kind::fill:
            if (host_touches(call, site)) fill(call);
            break;
        case Kind::print:
            if (host_touches(call, site)) print(call);
            break;
        case Kind::copy: copy(call, site); break;
        case Kind::launch: launch(call, site); break;
        case Kind::synchronise:
            note_ = tr("The host waits until the device has done all that is queued.");
            runtime_.await_device(site);
            break;
        case Kind::last_error:
            note_ = tr("No error so far. That covers the launch itself, not what the kernel will do.");
            runtime_.host_does(site, call.kind);
            if (const CudaCode error = runtime_.last_error(true); error != CudaCode::success)
                trace_.steps.back().error = gpu::error_name(static_cast<int>(error));
            break;
        case Kind::work:
            note_ = tr("The host does work of its own.");
            runtime_.host_does(site, call.kind);
            runtime_.streams().pass_time(static_cast<double>(call.microseconds) * 1e-6);
            break;
        }
    }

    void allocate(const HostCall& call, const CallSite& site) {
        BoxPlace place;
        if (call.memory == MemoryKind::pageable) {
            place.address = memory_.allocate(call.bytes);
            runtime_.host_does(site, call.kind);
            runtime_.host_uses(0, call.array, ArrayUse::Kind::allocate);
        } else if (runtime_.allocate(site, call.memory, {std::max<u64>(call.bytes, 1), 0}, place) !=
                   CudaCode::success) {
            return;
        }
        arrays_[call.array] = {call.memory, call.line, call.bytes, place.address};
        note_ = call.memory == MemoryKind::device
                    ? tr("{} points into the device's memory, which holds whatever was there.", call.array)
                    : tr("{} is allocated, and holds whatever was there.", call.array);
    }

    void release(const HostCall& call, const CallSite& site) {
        Array* const array = find(call.array);
        const u64 address = address_of(call.array);
        note_ = address == 0 ? tr("Freeing a null pointer does nothing.") : tr("{} is given back.", call.array);
        if (call.memory != MemoryKind::pageable) {
            const CudaCode error = runtime_.release(site, call.memory, address);
            // For real, that address might by now be warplens's own.
            if (error == CudaCode::invalid_value)
                trace_.why_not_real = tr("the real ones could free warplens's own memory");
            if (error == CudaCode::success && array != nullptr) array->is_freed = true;
            return;
        }
        runtime_.host_does(site, call.kind);
        if (address == 0) return;
        if (array == nullptr || array->memory != MemoryKind::pageable) {
            crash_on_pointer(call);
            return;
        }
        runtime_.host_uses(0, call.array, ArrayUse::Kind::release);
        memory_.unmap(address, array->bytes);
        array->is_freed = true;
    }

    /// False when that crashes the program.
    bool host_touches(const HostCall& call, const CallSite& site) {
        runtime_.host_does(site, call.kind);
        Array* array = find(call.array);
        if (array == nullptr || array->memory == MemoryKind::device) {
            crash_on_pointer(call);
        } else if (call.bytes > array->bytes) {
            crash_past_end(call, call.array);
        } else if (std::exchange(array->pages_on_device, false)) {
            runtime_.streams().pass_time(static_cast<double>(call.bytes) / paging_rate);
        }
        return !has_ended_;
    }

    std::span<i32> ints_of(const HostCall& call) {
        return {reinterpret_cast<i32*>(memory_.at(address_of(call.array)).data()), call.bytes / sizeof(i32)};
    }

    void note_use(const HostCall& call, ArrayUse::Kind kind) {
        const u64 address = address_of(call.array);
        runtime_.host_uses(address, call.array, kind, sample_of(memory_.at(address).first(call.bytes), {}));
    }

    void fill(const HostCall& call) {
        Array& array = arrays_.at(call.array);
        if (memory_.is_protected(array.address))
            runtime_.host_faulted({{0, call.line}, array.address, true}, SIGSEGV, 0);
        std::iota(ints_of(call).begin(), ints_of(call).end(), 1);
        array.kernels.copy_from({}, call.bytes);
        array.filled_bytes = std::max(array.filled_bytes, call.bytes);
        note_use(call, ArrayUse::Kind::write);
        note_ = tr("The host writes 1, 2, 3 and so on into {}.", call.array);
    }

    /// It sees the host's own copy, which lacks the results that it has not waited for.
    void print(const HostCall& call) {
        const Array& array = arrays_.at(call.array);
        const std::span<const i32> values = ints_of(call);
        const size_t step = trace_.steps.size() - 1;
        has_met_garbage_ |= call.bytes > array.filled_bytes || memory_.is_behind(array.address);
        if (other_ == nullptr && has_met_garbage_) printed_[step].assign(values.begin(), values.end());
        const std::span<const i32> twins =
            other_ != nullptr && other_->printed.contains(step) ? other_->printed.at(step) : values;
        u64 garbage = 0;
        std::vector<std::optional<i32>> first;
        for (size_t index = 0; index < values.size(); ++index) {
            garbage += values[index] == twins[index] ? 0 : 1;
            if (index < values_shown)
                first.push_back(values[index] == twins[index] ? std::optional(values[index]) : std::nullopt);
        }
        trace_.steps.back().output += printed_values(first, values.size());
        note_use(call, ArrayUse::Kind::read);
        note_ = tr("The host prints {}.", call.array);

        if (values.empty()) return;
        if (garbage > 0) {
            report(HostMistake::garbage, call.line,
                   garbage < values.size()
                       ? tr("The program prints garbage: sound data reached only a part of {}.", call.array)
                       : tr("The program prints garbage: no sound data ever reached {}.", call.array));
        } else if (memory_.is_behind(array.address)) {
            report(HostMistake::stale, call.line,
                   tr("The host reads {} too soon: the device has not finished with it.", call.array));
        } else if (array.kernels.fewest(call.bytes) < launches_) {
            report(
                HostMistake::stale, call.line,
                array.kernels.at(0) >= launches_
                    ? tr("The program prints old values: the kernel's results reached only a part of {}.", call.array)
                    : tr("The program prints old values: the kernel's results never reached {}.", call.array));
        }
    }

    void copy(const HostCall& call, const CallSite& site) {
        Array* const to = find(call.array);
        const Array* const from = find(call.source);
        const Array* const on_device = call.to_device ? to : from;
        const Array* const on_host = call.to_device ? from : to;
        const bool has_both = to != nullptr && from != nullptr;
        if (has_both && (on_device->memory != MemoryKind::device || on_host->memory == MemoryKind::device))
            throw InputError(tr("line {} of the host program names the wrong direction for its copy", call.line));

        const CudaCode error =
            runtime_.copy(site, {address_of(call.array)}, {address_of(call.source)}, {call.bytes},
                          call.to_device ? CopyKind::host_to_device : CopyKind::device_to_host, {0, call.is_async});
        // A real copy is safe to make only if it is refused for a null pointer.
        if (error == CudaCode::invalid_value && address_of(call.array) != 0 && address_of(call.source) != 0)
            forbid_real_calls();
        if (error != CudaCode::success || !has_both) return;
        if (call.bytes > on_host->bytes) {
            crash_past_end(call, call.to_device ? call.source : call.array);
            return;
        }
        has_met_garbage_ |= call.bytes > from->filled_bytes;
        to->filled_bytes = std::max(to->filled_bytes, call.bytes);
        to->kernels.copy_from(from->kernels, call.bytes);
        if (call.is_async) {
            note_ = on_host->memory == MemoryKind::pageable
                        ? tr("The memory is pageable, so even this asynchronous copy holds the host up.")
                        : tr("The copy is queued, and the host goes on.");
        } else if (call.bytes < from->bytes) {
            note_ = tr("Only {} of the {} of {} are copied into {}.", grouped(call.bytes), counted(from->bytes, "byte"),
                       call.source, call.array);
        } else {
            note_ = tr("{} is copied into {}, and the host waits for that.", call.source, call.array);
        }
    }

    void launch(const HostCall& call, const CallSite& site) {
        ++launches_;
        ProgramKernel& kernel = kernels_.at(call.function);
        const std::optional<LaunchRefusal> refusal = refusal_of(call.launch, kernel.static_shared_bytes);
        note_ = tr("The kernel is queued, and the host goes on at once.");
        if (refusal)
            note_ = tr("CUDA refuses the launch: {}. A launch returns nothing, so the program cannot tell yet.",
                       refusal->reason);
        std::set<std::string> passed;
        for (const auto& [parameter, argument] : call.arguments) {
            if (const auto* pointer = std::get_if<PointerInto>(&argument); pointer != nullptr && !refusal)
                passed.insert(pointer->allocation);
        }
        ScriptedTime time{.least_seconds = static_cast<double>(call.microseconds) * 1e-6};
        // One launch's results go into the next, so each array comes out as new as the newest of them.
        int newest = 0;
        for (const std::string& name : passed)
            newest = std::max(newest, find(name) == nullptr ? 0 : find(name)->kernels.at(0));
        for (const std::string& name : passed) time.extra_seconds += pass_to_kernel(name, newest + 1);

        std::vector<SharedBytes> arguments;
        for (Bytes& bytes : arguments_of(call, *lesson_launches_.at(call.function),
                                         [&](const std::string& name) { return address_of(name); }))
            arguments.push_back(std::make_shared<Bytes>(std::move(bytes)));
        try {
            runtime_.launch(site, kernel, call.launch, arguments, 0, time);
        } catch (const ProgramStopped&) {
            has_ended_ = true;
        }
        trace_.steps.back().error.clear();
        if (refusal || has_bad_pointer_) return;
        const CheckReport& checked = latest_report_;
        if (const Message reason = why_not_unguarded(checked); !reason.empty()) trace_.why_not_real = reason;
        if (const Finding* finding = harmful_finding(checked))
            report(id_of(finding->kind), call.line, tr("In the launch on line {}: {}", call.line, finding->message));
    }

    /// Returns the seconds that it takes to bring the array's pages to the device.
    double pass_to_kernel(const std::string& name, int launches) {
        Array* array = find(name);
        if (array == nullptr || array->memory == MemoryKind::pageable) {
            has_bad_pointer_ = true;
            note_ =
                tr("The launch succeeds, though {} is no device memory. The kernel faults later, on the device.", name);
            trace_.why_not_real = tr("the real ones would cost warplens its CUDA context");
            return 0;
        }
        array->kernels.add_launches(launches - array->kernels.at(0));
        has_met_garbage_ |= array->filled_bytes < array->bytes;
        const bool is_paged_in = array->memory == MemoryKind::managed && !std::exchange(array->pages_on_device, true);
        return is_paged_in ? static_cast<double>(array->bytes) / paging_rate : 0;
    }

    const ScriptKernels& lesson_launches_;
    const OtherRun* other_;
    ScriptMemory memory_;
    ProgramTrace trace_{.files = {""}};
    Runtime runtime_;
    std::map<std::string, ProgramKernel> kernels_;
    std::map<std::string, Array> arrays_;
    std::map<size_t, std::vector<i32>> printed_;
    Message note_;
    CheckReport latest_report_;
    int launches_ = 0;
    bool has_met_garbage_ = false;
    bool has_bad_pointer_ = false;
    bool has_ended_ = false;
};

}  // namespace

std::vector<Bytes> arguments_of(const HostCall& launch, const BoundLaunch& lesson_launch,
                                const std::function<u64(const std::string&)>& address_of) {
    std::vector<Bytes> arguments;
    for (const u32 region : lesson_launch.argument_regions())
        arguments.emplace_back(lesson_launch.regions[region].contents->as<u8>());
    for (const Parameter& parameter : lesson_launch.parameters) {
        const auto given = launch.arguments.find(parameter.name);
        if (given == launch.arguments.end()) continue;
        u8* const place = arguments[parameter.position].data() + parameter.offset;
        if (const auto* pointer = std::get_if<PointerInto>(&given->second)) {
            store_bits(place, address_of(pointer->allocation), sizeof(u64));
        } else {
            const Scalar type = parameter.value.value().type;
            store_bits(place, parse_value(type, std::get<std::string>(given->second)), size_of(type));
        }
    }
    return arguments;
}

ScriptKernels bind_kernels(Launcher& launcher, const std::vector<HostCall>& calls, const LaunchSpec& spec,
                           Build build) {
    const std::vector<host::KernelName> in_file = host::read_program(spec.code).kernels;
    const LaunchPtr lesson = launcher.bind(spec, build);
    ScriptKernels kernels;
    for (const HostCall& call : calls) {
        if (call.kind != Kind::launch || !kernels.emplace(call.function, lesson).second) continue;
        if (in_file.size() < 2 || std::ranges::count(in_file, call.function, &host::KernelName::name) == 0) continue;
        LaunchSpec other = spec;
        other.code.kernel = call.function;
        const KernelPtr kernel = launcher.kernels().get(other.code, Build::traced);
        if (!std::ranges::equal(kernel->flat.parameters, lesson->parameters, {}, &Parameter::name, &Parameter::name))
            throw InputError(tr("the host program launches {}, which must have the parameters of the lesson's kernel",
                                call.function));
        kernels[call.function] = launcher.bind(other, build);
    }
    return kernels;
}

ProgramTrace model_calls(Launcher& launcher, const std::vector<HostCall>& calls, const LaunchSpec& spec,
                         const model::GpuPtr& gpu, const std::stop_token& stop) {
    constexpr u8 other_garbage = 0x5B;
    const ScriptKernels kernels = bind_kernels(launcher, calls, spec, Build::traced);
    ScriptRun first(launcher, spec, kernels, gpu, other_garbage, nullptr, stop);
    OtherRun other = first.run(calls);
    if (!first.has_met_garbage()) return std::move(other.trace);

    ProgramTrace trace = ScriptRun(launcher, spec, kernels, gpu, 0, &other, stop).run(calls).trace;
    // Garbage that is used as an index may do harm in one run only.
    if (!trace.is_real() || other.trace.is_real()) return trace;
    trace.why_not_real = other.trace.why_not_real;
    if (!other.trace.problems.empty()) trace.problems.insert(trace.problems.begin(), other.trace.problems.front());
    return trace;
}

}  // namespace warplens
