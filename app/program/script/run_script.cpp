#include "program/script/run_script.h"

#include <csignal>
#include <numeric>

#include "analysis/checks/gpu_safety.h"
#include "base/text.h"
#include "core/finding.h"
#include "program/checks/program_checks.h"
#include "program/reading/launches.h"
#include "program/script/script_memory.h"
#include "program/script/script_problems.h"

namespace warplens {
namespace {

/// Managed pages move at about so many bytes a second, on any GPU.
constexpr double paging_rate = 5e9;

using Kind = HostCall::Kind;

/// Plays the part of the program: it does what a script's own statements do, and hands the rest to a Runtime with the
/// checks of any program.
class ScriptRun final : private RuntimeObserver {
public:
    ScriptRun(Launcher& launcher, const LaunchSpec& spec, ScriptKernels kernels, const model::GpuPtr& gpu,
              const std::stop_token& stop)
        : lesson_launches_(std::move(kernels)),
          trace_{.files = {"", spec.code.file_name}, .has_sanitizer = false},
          runtime_(launcher, memory_, trace_, {},
                   {.gpu = gpu,
                    .shows_times = true,
                    .max_steps = spec.max_steps,
                    .schedule = spec.schedule,
                    .is_script = true,
                    .stop = stop}) {
        runtime_.observers().add(*this);
        for (const auto& [name, launch] : lesson_launches_) {
            BoundLaunch layout{.regions = launch->kernel->flat.regions};
            kernels_[name] = {.code = launch->kernel, .file = 1, .static_shared_bytes = lay_out_arenas(layout)};
        }
    }

    ProgramTrace run(const std::vector<HostCall>& calls) {
        for (auto call = calls.begin(); call != calls.end() && !has_ended_; ++call) {
            call_ = &*call;
            site_ = {{0, call->line}, call->function, call->argument_texts, {call->array, call->source}, call->checked};
            conclude(perform(*call));
        }
        runtime_.finish(has_ended_ ? 1 : 0);
        std::vector<std::string> living;
        for (const auto& [name, pointer] : pointers_) {
            if (memory_.has(pointer.address) || is_on_device(pointer.address)) living.push_back(name);
        }
        if (!living.empty() && !has_ended_) show(HostMistake::leak, describe_leak(living), pointers_[living[0]].line);
        trace_.problems = problems_of(symptoms_, std::exchange(trace_.findings, {}));
        for (ProgramArray& array : trace_.arrays) array.type = Scalar::i32;
        return std::move(trace_);
    }

private:
    /// A variable of the script's. It is null until it is allocated.
    struct Pointer {
        u64 address = 0;
        int line = 0;
        bool pages_on_device = false;  ///< For managed memory.
    };

    u64 address_of(const std::string& name) { return pointers_[name].address; }
    bool is_on_device(u64 address) { return runtime_.kind_at(address) == MemoryKind::device; }

    void show(HostMistake mistake, const Message& message, int line = 0) {
        symptoms_.push_back(
            {name_in(host_mistake_names, mistake), line == 0 ? call_->line : line, trace_.steps.size() - 1, message});
    }

    Message crash() {
        const Message note = tr("The program crashes on line {}.", call_->line);
        show(HostMistake::crash, note);
        trace_.why_not_real = tr("the real ones would crash warplens");
        has_ended_ = true;
        return note;
    }

    void conclude(const Message& note) {
        HostStep& step = trace_.steps.back();
        step.call = *call_;
        step.note = note;
        step.output += memory_.take_output();
        if (step.on_host) step.on_host->end = runtime_.streams().host_time();
        if (step.error.empty()) return;

        step.note = call_->checked
                        ? tr("{} returns {}. CHECK prints it and ends the program.", call_->function, step.error)
                        : tr("{} returns {}, and nobody looks.", call_->function, step.error);
        show(HostMistake::cuda_error, tr("Line {}: {}", call_->line, step.note));
        if (call_->checked) step.output += fmt::format("line {}: {}\n", call_->line, step.error);
        has_ended_ = call_->checked;
    }

    /// Each of these returns the step's note.
    Message perform(const HostCall& call) {
        switch (call.kind) {
        case Kind::allocate: return allocate(call);
        case Kind::release: return release(call);
        case Kind::fill:
        case Kind::print: return touch(call);
        case Kind::copy: return copy(call);
        case Kind::library: break;  // A script has no such call.
        case Kind::launch: return launch(call);
        case Kind::synchronise:
            runtime_.await_device(site_);
            return tr("The host waits until the device has done all that is queued.");
        case Kind::last_error:
            runtime_.host_does(site_, call.kind);
            if (const CudaCode error = runtime_.last_error(true); error != CudaCode::success)
                trace_.steps.back().error = gpu::error_name(static_cast<int>(error));
            return tr("No error so far. That covers the launch itself, not what the kernel will do.");
        case Kind::work: break;
        }
        runtime_.host_does(site_, call.kind);
        runtime_.streams().pass_time(static_cast<double>(call.microseconds) * 1e-6);
        return tr("The host does work of its own.");
    }

    Message allocate(const HostCall& call) {
        BoxPlace place;
        if (call.memory == MemoryKind::pageable) {
            place.address = memory_.allocate(call.bytes);
            runtime_.host_does(site_, call.kind);
            runtime_.host_uses(0, call.array, ArrayUse::Kind::allocate);
        } else {
            runtime_.allocate(site_, call.memory, {std::max<u64>(call.bytes, 1), 0}, place);
        }
        if (place.address != 0) pointers_[call.array] = {place.address, call.line};
        return call.memory == MemoryKind::device
                   ? tr("{} points into the device's memory, which holds whatever was there.", call.array)
                   : tr("{} is allocated, and holds whatever was there.", call.array);
    }

    Message release(const HostCall& call) {
        const u64 address = address_of(call.array);
        if (call.memory != MemoryKind::pageable) {
            // For real, that address might by now be warplens's own.
            if (runtime_.release(site_, call.memory, address) == CudaCode::invalid_value)
                trace_.why_not_real = tr("the real ones could free warplens's own memory");
        } else if (runtime_.memory().near(address)) {
            runtime_.host_freed(site_, address);
            return crash();
        } else {
            runtime_.host_does(site_, call.kind);
            if (address != 0 && !memory_.has(address)) {
                runtime_.host_overran({site_.line, address}, "double-free");
                return crash();
            }
            if (address != 0) runtime_.host_uses(0, call.array, ArrayUse::Kind::release);
            memory_.unmap(address, 0);
        }
        return address == 0 ? tr("Freeing a null pointer does nothing.") : tr("{} is given back.", call.array);
    }

    /// Tells the Runtime what the operating system and the sanitizer would of a program's own access.
    Message touch(const HostCall& call) {
        runtime_.host_does(site_, call.kind);
        Pointer& pointer = pointers_[call.array];
        const bool exists = memory_.has(pointer.address);
        const u64 usable = memory_.inspect(pointer.address, call.bytes).usable_bytes;
        const auto access_at = [&](u64 offset) {
            return HostAccess{site_.line, pointer.address + offset, call.kind == Kind::fill, call.array};
        };
        constexpr u64 far_stack = ~u64{0} / 2;
        if (pointer.address == 0) runtime_.host_faulted(access_at(0), SIGSEGV, far_stack);
        if (!exists || usable < call.bytes) {
            runtime_.host_overran(access_at(usable), exists ? "heap-buffer-overflow" : "heap-use-after-free");
            return crash();
        }
        if (std::exchange(pointer.pages_on_device, false)) {
            runtime_.streams().pass_time(static_cast<double>(call.bytes) / paging_rate);
            trace_.steps.back().paging_share = 1;
        }

        // What is printed is the host's own copy, which lacks the results that it has not waited for.
        const Protection protection = memory_.protection_of(pointer.address);
        Allocation& array = memory_[pointer.address];
        if (call.kind == Kind::print) {
            if (protection == Protection::closed) runtime_.host_peeks(access_at(0));
            print(call, array, protection == Protection::closed);
            return tr("The host prints {}.", call.array);
        }
        if (protection != Protection::open) runtime_.host_faulted(access_at(0), SIGSEGV, far_stack);

        Bytes values(call.bytes);
        std::iota(values.as<i32>().begin(), values.as<i32>().end(), 1);
        array.write(0, values.as<u8>());
        runtime_.host_uses(pointer.address, call.array, ArrayUse::Kind::write, sample_of(values.as<u8>(), {}));
        return tr("The host writes 1, 2, 3 and so on into {}.", call.array);
    }

    void print(const HostCall& call, const Allocation& array, bool is_too_early) {
        const u64 count = call.bytes / sizeof(i32);
        std::vector<std::optional<i32>> first(std::min(count, values_shown));
        for (size_t index = 0; index < first.size(); ++index) {
            if (array.is_set(index * sizeof(i32), sizeof(i32))) first[index] = array.contents->as<i32>()[index];
        }
        trace_.steps.back().output += printed_values(first, count);
        runtime_.host_uses(address_of(call.array), call.array, ArrayUse::Kind::read, sample_of(array, 0, call.bytes));
        if (!array.is_set(0, call.bytes)) {
            show(HostMistake::garbage, tr("The program prints garbage from {}.", call.array));
        } else if (count > 0 && (is_too_early || !holds_latest_results(trace_.steps, call.array, call.bytes))) {
            show(HostMistake::stale, tr("The program prints old values from {}.", call.array));
        }
    }

    Message copy(const HostCall& call) {
        const u64 to = address_of(call.array);
        const u64 from = address_of(call.source);
        const auto [on_device, on_host] = call.to_device ? std::pair(to, from) : std::pair(from, to);
        if (memory_.has(on_device) ? memory_.has(on_host) || is_on_device(on_host)
                                   : is_on_device(on_device) && is_on_device(on_host))
            throw InputError(tr("line {} of the host program names the wrong direction for its copy", call.line));

        const CudaCode error =
            runtime_.copy(site_, {to}, {from}, {call.bytes},
                          call.to_device ? CopyKind::host_to_device : CopyKind::device_to_host, {0, call.is_async});
        // A real copy is safe to make only if it is refused for a null pointer.
        if (error == CudaCode::invalid_value && to != 0 && from != 0)
            trace_.why_not_real = tr("the real ones would crash warplens");
        if (error != CudaCode::success) return {};
        if (memory_.inspect(on_host, call.bytes).usable_bytes < call.bytes) return crash();
        if (call.is_async)
            return runtime_.kind_at(on_host) == MemoryKind::pageable
                       ? tr("The memory is pageable, so even this asynchronous copy holds the host up.")
                       : tr("The copy is queued, and the host goes on.");
        const std::optional<AllocationId> source = runtime_.memory().near(from);
        const u64 whole =
            source ? runtime_.memory().record(*source).bytes : memory_.inspect(from, ~u64{0}).usable_bytes;
        return call.bytes < whole ? tr("Only {} of the {} of {} are copied into {}.", grouped(call.bytes),
                                       counted(whole, "byte"), call.source, call.array)
                                  : tr("{} is copied into {}, and the host waits for that.", call.source, call.array);
    }

    Message launch(const HostCall& call) {
        const ProgramKernel& kernel = kernels_.at(call.function);
        const std::optional<LaunchRefusal> refusal = refusal_of(call.launch, kernel.static_shared_bytes);
        Message note =
            refusal ? tr("CUDA refuses the launch: {}. A launch returns nothing, so the program cannot tell yet.",
                         refusal->reason)
                    : tr("The kernel is queued, and the host goes on at once.");
        ScriptedTime time{.least_seconds = static_cast<double>(call.microseconds) * 1e-6};
        for (const auto& [parameter, argument] : call.arguments) {
            const auto* given = std::get_if<PointerInto>(&argument);
            if (given == nullptr || refusal) continue;
            Pointer& pointer = pointers_[given->allocation];
            const MemoryKind kind = runtime_.kind_at(pointer.address);
            if (kind == MemoryKind::managed && !std::exchange(pointer.pages_on_device, true))
                time.extra_seconds += static_cast<double>(memory_[pointer.address].shape.bytes()) / paging_rate;
            if (kind != MemoryKind::pageable) {
                unset_partial_ints(runtime_.memory().near(pointer.address).value());
                continue;
            }
            note = tr("The launch succeeds, though {} is no device memory. The kernel faults later, on the device.",
                      given->allocation);
            trace_.why_not_real = tr("the real ones would cost warplens its CUDA context");
        }

        std::vector<SharedBytes> arguments;
        for (Bytes& bytes : arguments_of(call, *lesson_launches_.at(call.function),
                                         [&](const std::string& name) { return address_of(name); }))
            arguments.push_back(std::make_shared<Bytes>(std::move(bytes)));
        try {
            runtime_.launch(site_, kernel, call.launch, arguments, 0, time);
        } catch (const ProgramStopped&) {
            has_ended_ = true;
        }
        HostStep& step = trace_.steps.back();
        step.error.clear();
        if (step.on_device && time.extra_seconds > 0)
            step.paging_share = std::min(1.0, time.extra_seconds / (step.on_device->end - step.on_device->start));
        unset_undefined_results();
        return note;
    }

    void kernel_ran(const KernelRun& run) override {
        if (run.fault == CudaCode::illegal_address) return;
        undefined_ = undefined_results(run.result, runtime_.memory());
        // Garbage is a problem only once it is printed, and can harm a GPU only if it decides a branch or an address.
        CheckReport checked = run.result.report;
        std::erase_if(checked.findings, [&](const Finding& it) {
            return it.kind == FindingKind::uninitialized_read && it.region >= run.result.bound().first_allocation;
        });
        const Message reason = why_not_unguarded(checked.is_steered_by_undefined ? run.result.report : checked);
        if (!reason.empty()) trace_.why_not_real = reason;
        if (const Finding* finding = harmful_finding(checked))
            symptoms_.push_back({id_of(finding->kind), call_->line, trace_.steps.size() - 1,
                                 tr("In the launch on line {}: {}", call_->line, finding->message)});
    }

    /// The emulator takes a value with any set byte for a set one, but an int that was copied in part is garbage.
    void unset_partial_ints(AllocationId id) {
        Allocation& allocation = runtime_.memory()[id];
        constexpr std::array<u8, sizeof(i32)> zeros{};
        for (u64 at = 0; allocation.set_bytes && at + zeros.size() <= allocation.shape.bytes(); at += zeros.size()) {
            if (!allocation.is_set(at, zeros.size())) allocation.write(at, zeros, zeros);
        }
    }

    /// What a launch computes from garbage is garbage too, and shows as such.
    void unset_undefined_results() {
        ProgramMemory& memory = runtime_.memory();
        for (const auto& [id, runs] : std::exchange(undefined_, {})) {
            for (const auto& [first, end] : runs) {
                const std::vector<u8> zeros(end - first);
                memory[id].write(first, zeros, zeros);
            }
            for (ArrayUse& use : trace_.steps.back().uses) {
                if (use.array == memory.array_of(id) && use.kind == ArrayUse::Kind::write)
                    use.values = sample_of(memory[id], use.values.offset, use.values.bytes);
            }
        }
    }

    ScriptKernels lesson_launches_;
    ScriptMemory memory_;
    ProgramTrace trace_;
    Runtime runtime_;
    ProgramChecks checks_{runtime_, memory_, trace_};
    std::map<std::string, ProgramKernel> kernels_;
    std::map<std::string, Pointer> pointers_;
    std::vector<Symptom> symptoms_;
    std::map<AllocationId, Runs> undefined_;  ///< Of the running launch.
    const HostCall* call_ = nullptr;
    CallSite site_;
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
    return ScriptRun(launcher, spec, bind_kernels(launcher, calls, spec, Build::traced), gpu, stop).run(calls);
}

}  // namespace warplens
