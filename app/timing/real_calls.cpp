#include "timing/real_calls.h"

#include <chrono>
#include <numeric>

#include "backends/cuda/cuda.h"
#include "base/clock.h"
#include "model/wording.h"
#include "program/script/run_script.h"

namespace warplens {
namespace {

using Kind = HostCall::Kind;

struct Array {
    void* pointer = nullptr;
    MemoryKind kind = MemoryKind::pageable;

    cudaError_t release() {
        void* const old = std::exchange(pointer, nullptr);
        if (kind == MemoryKind::pinned) return cudaFreeHost(old);
        if (kind != MemoryKind::pageable) return cudaFree(old);
        std::free(old);
        return cudaSuccess;
    }

    cudaError_t allocate(u64 bytes) {
        if (kind == MemoryKind::device) return cudaMalloc(&pointer, bytes);
        if (kind == MemoryKind::pinned) return cudaMallocHost(&pointer, bytes);
        if (kind == MemoryKind::managed) return cudaMallocManaged(&pointer, bytes);
        pointer = std::malloc(bytes);
        return pointer == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
    }
};

/// Makes one pass through a program's calls, on the default stream and with its kernels unguarded.
class Caller {
public:
    Caller(const gpu::Device& device, const ScriptKernels& launches) : lesson_launches_(launches) {
        cudaGetLastError();
        WARPLENS_CUDA(cudaSetDevice(device.ordinal));
        for (const auto& [name, launch] : launches) {
            kernels_.try_emplace(name, device, launch->kernel->ptx, launch->kernel->flat.symbol);
            prints_ |= launch->kernel->flat.uses("printf");
        }
    }
    ~Caller() {
        wait_quietly();
        for (auto& [name, array] : arrays_) array.release();
        cudaGetLastError();
    }

    /// Reads the arrays that each call uses, which makes the device wait and so spoils the times.
    void look_at_arrays(ProgramTrace& trace) {
        for (HostStep& step : trace.steps) {
            HostStep scratch = step;
            perform(scratch);
            for (ArrayUse& use : step.uses) read_values(trace.arrays[use.array].name, use.values);
        }
    }

    void time_calls(std::vector<HostStep>& steps) {
        std::vector<std::pair<gpu::Event, gpu::Event>> events(steps.size());
        for (auto& around : events) around = {gpu::make_event(), gpu::make_event()};
        const gpu::Event origin_event = gpu::make_event();
        std::optional<Clock::time_point> origin;
        const auto now = [&] { return seconds_since(*origin); };
        for (size_t index = 0; index < steps.size(); ++index) {
            HostStep& step = steps[index];
            if (step.on_host && !origin) {
                WARPLENS_CUDA(cudaEventRecord(origin_event.get()));
                WARPLENS_CUDA(cudaEventSynchronize(origin_event.get()));
                origin = Clock::now();
            }
            step.output.clear();
            const auto timed_call = [&] {
                if (step.on_host) step.on_host->start = now();
                if (step.on_device) cudaEventRecord(events[index].first.get());
                const cudaError_t error = perform(step);
                if (step.on_device) cudaEventRecord(events[index].second.get());
                if (step.on_host) step.on_host->end = now();
                step.error = error == cudaSuccess ? "" : cudaGetErrorName(error);
            };
            // A kernel's output reaches standard output at the next call that waits for the device.
            if (prints_ && step.call.function.starts_with("cuda")) {
                step.output += platform::capture_output(timed_call);
            } else {
                timed_call();
            }
            if (step.call.checked && !step.error.empty())
                step.output += fmt::format("line {}: {}\n", step.call.line, step.error);
        }

        wait_quietly();
        for (size_t index = 0; index < steps.size(); ++index) {
            if (!steps[index].on_device) continue;
            steps[index].on_device = {gpu::seconds_between(origin_event, events[index].first),
                                      gpu::seconds_between(origin_event, events[index].second)};
        }
    }

private:
    /// A kernel's printf must not land in our own output.
    static void wait_quietly() {
        platform::capture_output([] { cudaDeviceSynchronize(); });
    }

    /// What the model knows to be garbage stays so, whatever happens to lie there.
    void read_values(const std::string& name, ValueSample& sample) {
        if (sample.bytes == 0) return;
        // An array that is allocated again has a number after its name.
        const u8* const start = static_cast<u8*>(arrays_[name.substr(0, name.find('#'))].pointer) + sample.offset;
        const u64 head = std::min<u64>(sample.bytes, sample.first.size());
        const u64 tail = std::min<u64>(sample.bytes, sample.last.size());
        WARPLENS_CUDA(cudaDeviceSynchronize());
        WARPLENS_CUDA(cudaMemcpy(sample.first.data(), start, head, cudaMemcpyDefault));
        WARPLENS_CUDA(cudaMemcpy(sample.last.end() - tail, start + sample.bytes - tail, tail, cudaMemcpyDefault));
    }

    /// It touches every page, as printing the whole array would.
    static std::string print(std::span<const i32> values) {
        constexpr size_t ints_a_page = 1024;
        for (size_t index = 0; index < values.size(); index += ints_a_page)
            std::ignore = *static_cast<const volatile i32*>(&values[index]);
        const std::span<const i32> first = values.first(std::min(values.size(), values_shown));
        return printed_values({first.begin(), first.end()}, values.size());
    }

    void launch(const HostCall& call) {
        std::vector<Bytes> arguments =
            arguments_of(call, *lesson_launches_.at(call.function),
                         [&](const std::string& name) { return std::bit_cast<u64>(arrays_[name].pointer); });
        std::vector<void*> pointers;
        pointers.reserve(arguments.size());
        for (Bytes& argument : arguments) pointers.push_back(argument.data());
        // As with <<< >>>, any error waits for cudaGetLastError.
        const auto as_cuda = [](Dim3 size) { return dim3(size.x, size.y, size.z); };
        cudaLaunchKernel(kernels_.at(call.function).handle(), as_cuda(call.launch.grid), as_cuda(call.launch.block),
                         pointers.data(), call.launch.shared_bytes, nullptr);
    }

    static void keep_busy(std::chrono::microseconds length) {
        const Clock::time_point end = Clock::now() + length;
        while (Clock::now() < end) continue;
    }

    cudaError_t perform(HostStep& step) {
        const HostCall& call = step.call;
        Array& array = arrays_[call.array];
        const cudaMemcpyKind direction = call.to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
        const auto ints = [&] { return std::span(static_cast<i32*>(array.pointer), call.bytes / sizeof(i32)); };
        switch (call.kind) {
        case Kind::allocate:
            array.release();
            array.kind = call.memory;
            gpu::check(array.allocate(std::max<u64>(call.bytes, 1)), call.function.c_str());
            break;
        case Kind::release: return array.release();
        case Kind::fill: std::iota(ints().begin(), ints().end(), 1); break;
        case Kind::print: step.output = print(ints()); break;
        case Kind::copy:
            if (call.is_async)
                return cudaMemcpyAsync(array.pointer, arrays_[call.source].pointer, call.bytes, direction);
            return cudaMemcpy(array.pointer, arrays_[call.source].pointer, call.bytes, direction);
        case Kind::library: break;  // A script has no such call.
        case Kind::launch: launch(call); break;
        case Kind::synchronise: return cudaDeviceSynchronize();
        case Kind::last_error: return cudaGetLastError();
        case Kind::work: keep_busy(std::chrono::microseconds(call.microseconds)); break;
        }
        return cudaSuccess;
    }

    const ScriptKernels& lesson_launches_;
    std::map<std::string, gpu::LoadedKernel> kernels_;
    bool prints_ = false;
    std::map<std::string, Array> arrays_;
};

/// Makes the calls of a modelled run on the GPU, and puts what they gave in place of the model's errors, times, values
/// and output. The model must have found them safe. Throws GpuError.
ProgramTrace with_real_calls(const gpu::Device& device, ProgramTrace modelled, const ScriptKernels& optimised) {
    // The first pass also warms the GPU up for the second.
    platform::capture_output([&] { Caller(device, optimised).look_at_arrays(modelled); });
    Caller(device, optimised).time_calls(modelled.steps);
    return modelled;
}

/// Without concurrent access, the host may touch no managed memory from a launch until it has waited for the device.
bool touches_managed_memory_too_soon(const std::vector<HostCall>& calls) {
    std::set<std::string> managed;
    bool is_running = false;
    for (const HostCall& call : calls) {
        if (call.kind == Kind::allocate && call.memory == MemoryKind::managed) managed.insert(call.array);
        if (call.kind == Kind::launch || call.kind == Kind::synchronise) is_running = call.kind == Kind::launch;
        const bool touches = call.kind == Kind::fill || call.kind == Kind::print;
        if (is_running && touches && managed.contains(call.array)) return true;
    }
    return false;
}

/// Empty when the device can take the calls.
Message why_not_real_on(const gpu::Device& device, const std::vector<HostCall>& calls) {
    if (!device.runs_runtime())
        return tr("they need driver 580, and this one stops at CUDA {}", device.driver_supports());
    if (!device.shares_managed_memory && touches_managed_memory_too_soon(calls))
        return tr("on this machine, touching managed memory while a kernel runs is a crash");
    return {};
}

}  // namespace

ProgramTrace run_host_script(Launcher& launcher, const HostScript& script, const LaunchSpec& spec,
                             const std::stop_token& stop) {
    const std::vector<HostCall> calls = read_host_script(script, *launcher.bind(spec));
    ProgramTrace trace = model_calls(launcher, calls, spec, script.gpu, stop);
    if (!launcher.has_gpu()) trace.why_not_real = launcher.gpu_lack();
    if (trace.is_real()) trace.why_not_real = why_not_real_on(launcher.device(), calls);
    if (trace.is_real()) {
        const ScriptKernels optimised = bind_kernels(launcher, calls, spec, Build::optimised);
        const Message failure =
            launcher.with_gpu([&] { trace = with_real_calls(launcher.device(), trace, optimised); }, stop);
        trace.why_not_real = failure;
        if (failure.empty()) trace.gpu = nullptr;
    }
    trace.origin = trace.is_real() ? tr("Real CUDA calls on the {}", launcher.device().name)
                                   : tr("A model, not real calls: {}", trace.why_not_real) + ". " +
                                         tr("Times are {}", model::origin_of(*trace.gpu));
    const auto unread = std::ranges::find_if(trace.steps, [](const HostStep& it) { return !it.call.unread.empty(); });
    if (unread != trace.steps.end())
        trace.origin += tr(". On line {}, the lesson's value stands in for {}, which cannot be worked out",
                           unread->call.line, unread->call.unread);
    return trace;
}

ProgramTrace model_until_filled(Launcher& launcher, const HostScript& script, const LaunchSpec& spec) {
    std::vector<HostCall> calls = read_host_script(script, *launcher.bind(spec));
    const auto fill = std::ranges::find(calls, Kind::fill, &HostCall::kind);
    calls.erase(fill == calls.end() ? calls.begin() : fill + 1, calls.end());
    ProgramTrace trace = model_calls(launcher, calls, spec, script.gpu, {});
    trace.problems.clear();
    return trace;
}

}  // namespace warplens
