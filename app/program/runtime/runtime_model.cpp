#include "program/runtime/runtime_model.h"

#include <numeric>

#include "analysis/checks/gpu_safety.h"
#include "program/runtime/modelled_arrays.h"
#include "program/runtime/runtime.h"

namespace warplens {
namespace {

using Kind = HostCall::Kind;
using Array = ModelledArrays::Array;

using namespace model;

constexpr const char* illegal_address = "cudaErrorIllegalAddress";
constexpr const char* invalid_value = "cudaErrorInvalidValue";

double seconds_for(u64 bytes, double rate) {
    return static_cast<double>(bytes) / rate;
}

/// Keeps a clock for the host and one for the device, whose default stream does its work in the order queued.
class RuntimeModel {
public:
    RuntimeModel(Launcher& launcher, const LaunchSpec& spec, const std::stop_token& stop)
        : launcher_(launcher), spec_(spec), stop_(stop) {
        spec_.reference.reset();
        spec_.output.clear();
    }

    ProgramTrace run(const std::vector<HostCall>& calls) {
        for (const HostCall& call : calls) {
            step_ = &trace_.steps.emplace_back(HostStep{call});
            const double start = host_clock_;
            if (call.is_timed()) host_clock_ += call_seconds;
            perform(call);
            if (call.is_timed()) step_->on_host = {start, host_clock_};
            note_error(call);
            for (const auto& [name, array] : arrays_.all())
                step_->arrays.push_back({name, array.memory, array.is_freed, arrays_.contents(name).first_elements()});
            if (has_ended_) return std::move(trace_);
        }
        for (const auto& [name, array] : arrays_.all()) {
            if (array.is_freed) continue;
            report(HostMistake::leak, array.line,
                   tr("{} is never freed. In a loop or a server, such leaks add up until an allocation fails.", name));
        }
        return std::move(trace_);
    }

private:
    /// Only the first problem of each kind is kept.
    void report(std::string_view id, int line, const Message& message) {
        if (std::ranges::count(trace_.problems, id, &HostProblem::id) == 0)
            trace_.problems.push_back({id, line, message});
    }

    void report(HostMistake mistake, int line, const Message& message) {
        report(name_in(host_mistake_names, mistake), line, message);
    }

    void note_error(const HostCall& call) {
        if (step_->error.empty()) return;
        if (call.kind != Kind::last_error) last_error_ = step_->error;
        step_->note = call.checked
                          ? tr("{} returns {}. CHECK prints it and ends the program.", call.function, step_->error)
                          : tr("{} returns {}, and nobody looks.", call.function, step_->error);
        report(HostMistake::cuda_error, call.line, tr("Line {}: {}", call.line, step_->note));
        if (call.checked) step_->output += fmt::format("line {}: {}\n", call.line, step_->error);
        has_ended_ = call.checked;
    }

    void forbid_real_calls() { trace_.why_not_real = tr("the real ones would crash warplens"); }

    void crash(const HostCall& call, const Message& cause) {
        step_->note = cause;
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
                 call.function, format_bytes(call.bytes), name, format_bytes(arrays_.find(name)->bytes)));
    }

    /// Gives the device work that starts when it has done all before.
    void queue(double seconds) {
        const double start = std::max(host_clock_, device_clock_);
        device_clock_ = start + seconds;
        step_->on_device = {start, device_clock_};
    }

    /// The host waits for the device, and only now sees its results, its output and its faults.
    void wait() {
        host_clock_ = std::max(host_clock_, device_clock_);
        for (auto& [name, array] : arrays_.all()) array.seen.reset();
        step_->output += std::exchange(device_output_, "");
        is_context_lost_ = has_faulted_;
        if (is_context_lost_) step_->error = illegal_address;
    }

    void perform(const HostCall& call) {
        if (is_context_lost_ && call.function.starts_with("cuda")) {
            step_->error = illegal_address;
            return;
        }
        switch (call.kind) {
        case Kind::allocate:
            arrays_.allocate(call);
            step_->note = call.memory == MemoryKind::device
                              ? tr("{} points into the device's memory, which holds whatever was there.", call.array)
                              : tr("{} is allocated, and holds whatever was there.", call.array);
            break;
        case Kind::release: release(call); break;
        case Kind::fill:
            if (host_touches(call)) fill(call);
            break;
        case Kind::print:
            if (host_touches(call)) print(call);
            break;
        case Kind::copy: copy(call); break;
        case Kind::launch: launch(call); break;
        case Kind::synchronise:
            step_->note = tr("The host waits until the device has done all that is queued.");
            wait();
            break;
        case Kind::last_error:
            step_->note = tr("No error so far. That covers the launch itself, not what the kernel will do.");
            step_->error = std::exchange(last_error_, "");
            break;
        case Kind::work:
            step_->note = tr("The host does work of its own.");
            host_clock_ += static_cast<double>(call.microseconds) * 1e-6;
            break;
        }
    }

    void release(const HostCall& call) {
        if (call.memory != MemoryKind::pageable) wait();
        if (!arrays_.all().contains(call.array)) {
            step_->note = tr("Freeing a null pointer does nothing.");
            return;
        }
        const Array* array = arrays_.find(call.array);
        // cudaFree is for managed memory too.
        if (array == nullptr ||
            (array->memory == MemoryKind::managed ? MemoryKind::device : array->memory) != call.memory) {
            crash_on_pointer(call);
            return;
        }
        step_->note = tr("{} is given back.", call.array);
        arrays_.release(call.array);
    }

    /// False when that crashes the program.
    bool host_touches(const HostCall& call) {
        Array* array = arrays_.find(call.array);
        if (array == nullptr || array->memory == MemoryKind::device) {
            crash_on_pointer(call);
        } else if (call.bytes > array->bytes) {
            crash_past_end(call, call.array);
        } else if (array->pages_on_device) {
            array->pages_on_device = false;
            host_clock_ += seconds_for(call.bytes, paging_rate);
        }
        return !has_ended_;
    }

    void fill(const HostCall& call) {
        Bytes values(call.bytes);
        std::iota(values.as<i32>().begin(), values.as<i32>().end(), 1);
        const Allocation counting{.shape = {.count = call.bytes},
                                  .contents = std::make_shared<Bytes>(std::move(values))};
        arrays_.write(call.array, {counting}, call.bytes);
        step_->note = tr("The host writes 1, 2, 3 and so on into {}.", call.array);
    }

    void print(const HostCall& call) {
        const std::optional<ArrayContents>& seen = arrays_.find(call.array)->seen;
        const ArrayContents contents = seen.value_or(arrays_.contents(call.array));
        step_->output += printed_values(contents.first_elements(), call.bytes / sizeof(i32));
        step_->note = tr("The host prints {}.", call.array);
        if (call.bytes == 0) return;

        if (!contents.data.is_set(0, call.bytes)) {
            report(HostMistake::garbage, call.line,
                   contents.data.contents
                       ? tr("The program prints garbage: sound data reached only a part of {}.", call.array)
                       : tr("The program prints garbage: no sound data ever reached {}.", call.array));
        } else if (contents.kernels.fewest(call.bytes) >= launches_) {
            return;
        } else if (seen) {
            report(HostMistake::stale, call.line,
                   tr("The host reads {} too soon: the device has not finished with it.", call.array));
        } else {
            report(
                HostMistake::stale, call.line,
                contents.kernels.at(0) >= launches_
                    ? tr("The program prints old values: the kernel's results reached only a part of {}.", call.array)
                    : tr("The program prints old values: the kernel's results never reached {}.", call.array));
        }
    }

    void copy(const HostCall& call) {
        Array* to = arrays_.find(call.array);
        const Array* from = arrays_.find(call.source);
        if (to == nullptr || from == nullptr) {
            step_->error = invalid_value;
            const bool is_freed = arrays_.all().contains(to == nullptr ? call.array : call.source);
            if (is_freed) forbid_real_calls();
            return;
        }
        const Array& on_device = call.to_device ? *to : *from;
        const Array& on_host = call.to_device ? *from : *to;
        if (on_device.memory != MemoryKind::device || on_host.memory == MemoryKind::device)
            throw InputError(tr("line {} of the host program names the wrong direction for its copy", call.line));

        // CUDA knows the sizes of its own allocations, and not those of malloc's.
        const bool is_pageable = on_host.memory == MemoryKind::pageable;
        if (call.bytes > on_device.bytes || (call.bytes > on_host.bytes && !is_pageable)) {
            step_->error = invalid_value;
            forbid_real_calls();
            return;
        }
        if (call.bytes > on_host.bytes) {
            crash_past_end(call, call.to_device ? call.source : call.array);
            return;
        }

        const bool is_pinned = on_host.memory == MemoryKind::pinned;
        const bool waits = !call.is_async || !is_pinned;
        queue(seconds_for(call.bytes, is_pinned ? pinned_rate : pageable_rate));
        if (waits) wait();
        if (is_context_lost_) return;
        if (!waits && !call.to_device) to->seen = arrays_.contents(call.array);
        arrays_.write(call.array, arrays_.contents(call.source), call.bytes);

        if (call.is_async) {
            step_->note = is_pinned ? tr("The copy is queued, and the host goes on.")
                                    : tr("The memory is pageable, so even this asynchronous copy holds the host up.");
        } else if (call.bytes < from->bytes) {
            step_->note = tr("Only {} of the {} of {} are copied into {}.", grouped(call.bytes),
                             counted(from->bytes, "byte"), call.source, call.array);
        } else {
            step_->note = tr("{} is copied into {}, and the host waits for that.", call.source, call.array);
        }
    }

    void launch(const HostCall& call) {
        ++launches_;
        if (is_context_lost_) return;
        spec_.launch = call.launch;
        if (const std::optional<LaunchRefusal> refusal = launcher_.bind(spec_)->refusal) {
            last_error_ = refused_launch_error;
            step_->note = tr("CUDA refuses the launch: {}. A launch returns nothing, so the program cannot tell yet.",
                             refusal->reason);
            return;
        }

        step_->note = tr("The kernel is queued, and the host goes on at once.");
        double seconds = kernel_start_seconds + static_cast<double>(call.microseconds) * 1e-6;
        for (const auto& [parameter, argument] : call.arguments) {
            if (const auto* pointer = std::get_if<PointerInto>(&argument))
                seconds += pass_to_kernel(call, pointer->allocation);
        }
        queue(seconds);
        if (has_faulted_) return;

        LaunchSpec spec = spec_;
        for (const auto& [parameter, argument] : call.arguments) spec.arguments[parameter] = argument;
        const CheckReport checked = arrays_.launch(launcher_, spec, stop_);
        for (const PrintedText& printed : checked.output) device_output_ += printed.text;
        if (const Message reason = why_not_unguarded(checked); !reason.empty()) trace_.why_not_real = reason;
        if (const Finding* finding = harmful_finding(checked))
            report(id_of(finding->kind), call.line, tr("In the launch on line {}: {}", call.line, finding->message));
    }

    /// Returns the seconds that the kernel takes to read and write the array once.
    double pass_to_kernel(const HostCall& call, const std::string& name) {
        Array* array = arrays_.find(name);
        if (array == nullptr || array->memory == MemoryKind::pageable) {
            has_faulted_ = true;
            step_->note =
                tr("The launch succeeds, though {} is no device memory. The kernel faults later, on the device.", name);
            trace_.why_not_real = tr("the real ones would cost warplens its CUDA context");
            return seconds_for(2 * call.bytes, device_rate);
        }
        if (array->memory != MemoryKind::device && !array->seen) array->seen = arrays_.contents(name);
        double seconds = seconds_for(2 * array->bytes, device_rate);
        if (array->memory == MemoryKind::managed && !array->pages_on_device) {
            array->pages_on_device = true;
            seconds += seconds_for(array->bytes, paging_rate);
        }
        return seconds;
    }

    Launcher& launcher_;
    LaunchSpec spec_;
    const std::stop_token& stop_;

    ProgramTrace trace_;
    HostStep* step_ = nullptr;
    ModelledArrays arrays_;
    double host_clock_ = 0;
    double device_clock_ = 0;
    int launches_ = 0;
    std::string last_error_;
    std::string device_output_;  ///< What kernels have printed since the host last waited.
    bool has_faulted_ = false;
    bool is_context_lost_ = false;  ///< The host has learnt of the fault.
    bool has_ended_ = false;
};

}  // namespace

ProgramTrace model_calls(Launcher& launcher, const std::vector<HostCall>& calls, const LaunchSpec& spec,
                         const std::stop_token& stop) {
    return RuntimeModel(launcher, spec, stop).run(calls);
}

}  // namespace warplens
