// A host program's real CUDA calls.
#include <chrono>
#include <numeric>

#include "course/host_run.h"
#include "gpu/cuda.h"
#include "platform/platform.h"

namespace warplens {
namespace {

using Kind = HostCall::Kind;
using Clock = std::chrono::steady_clock;

struct Allocation {
    void* pointer = nullptr;
    HostMemory memory = HostMemory::pageable;
};

cudaError_t release(Allocation& allocation) {
    void* const pointer = std::exchange(allocation.pointer, nullptr);
    if (allocation.memory == HostMemory::pageable) std::free(pointer);
    if (allocation.memory == HostMemory::pinned) return cudaFreeHost(pointer);
    return allocation.memory == HostMemory::pageable ? cudaSuccess : cudaFree(pointer);
}

class Caller {
public:
    explicit Caller(const Prepared& optimised)
        : job_(optimised.job),
          kernel_(optimised.built->ptx, optimised.built->kernel->symbol),
          count_(job_.buffer(0).shape.count),
          prints_(optimised.built->kernel->uses("printf")) {}
    ~Caller() {
        platform::capture_output([] { cudaDeviceSynchronize(); });
        for (auto& [name, allocation] : arrays_) release(allocation);
        cudaGetLastError();
    }
    Caller(const Caller&) = delete;
    Caller& operator=(const Caller&) = delete;

    void run(HostRun& run, bool peeks) {
        std::vector<std::pair<gpu::Event, gpu::Event>> events;
        events.reserve(run.steps.size());
        for (size_t index = 0; index < run.steps.size(); ++index)
            events.emplace_back(gpu::make_event(), gpu::make_event());
        const gpu::Event origin = gpu::make_event();
        std::optional<Clock::time_point> zero;
        const auto now = [&] { return std::chrono::duration<double>(Clock::now() - *zero).count(); };
        for (size_t index = 0; index < run.steps.size(); ++index) {
            HostStep& step = run.steps[index];
            if (step.on_host && !zero) {
                WARPLENS_CUDA(cudaEventRecord(origin.get()));
                WARPLENS_CUDA(cudaEventSynchronize(origin.get()));
                zero = Clock::now();
            }
            step.output.clear();
            const auto timed_call = [&] {
                if (step.on_host) step.on_host->start = now();
                if (step.on_device) cudaEventRecord(events[index].first.get());
                const cudaError_t error = call(step);
                if (step.on_device) cudaEventRecord(events[index].second.get());
                if (step.on_host) step.on_host->end = now();
                step.error = error == cudaSuccess ? "" : cudaGetErrorName(error);
            };
            // A kernel's output reaches standard output at the next call that waits for the device.
            const bool may_wait = prints_ && step.call.function.starts_with("cuda");
            may_wait ? void(step.output += platform::capture_output(timed_call)) : timed_call();
            if (step.call.checked && !step.error.empty())
                step.output += fmt::format("line {}: {}\n", step.call.line, step.error);
            for (size_t array = 0; peeks && array < step.arrays.size(); ++array)
                step.arrays[array].values = peek(step.arrays[array].name);
        }
        platform::capture_output([] { cudaDeviceSynchronize(); });
        for (size_t index = 0; index < run.steps.size(); ++index) {
            const auto since_origin = [&](const gpu::Event& event) {
                float milliseconds = 0;
                WARPLENS_CUDA(cudaEventElapsedTime(&milliseconds, origin.get(), event.get()));
                return milliseconds / 1e3;
            };
            if (auto& stretch = run.steps[index].on_device)
                stretch = {since_origin(events[index].first), since_origin(events[index].second)};
        }
    }

private:
    std::vector<i32> peek(const std::string& name) {
        std::vector<i32> values(arrays_[name].pointer == nullptr ? 0 : std::min<u64>(count_, values_shown));
        if (!values.empty())
            WARPLENS_CUDA(cudaMemcpy(values.data(), arrays_[name].pointer, 4 * values.size(), cudaMemcpyDefault));
        return values;
    }

    cudaError_t allocate(Allocation& array, HostMemory memory) const {
        release(array);
        array.memory = memory;
        const u64 bytes = 4 * std::max<u64>(count_, 1);
        if (memory == HostMemory::device) return cudaMalloc(&array.pointer, bytes);
        if (memory == HostMemory::pinned) return cudaMallocHost(&array.pointer, bytes);
        if (memory == HostMemory::managed) return cudaMallocManaged(&array.pointer, bytes);
        array.pointer = std::malloc(bytes);
        return array.pointer == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
    }

    /// As the lesson's print does, it reads the whole array.
    [[nodiscard]] std::string print(const i32* values) const {
        for (u64 index = 0; index < count_; index += 1024)
            std::ignore = *static_cast<const volatile i32*>(values + index);
        return printed_values({values, values + std::min<u64>(count_, values_shown)}, count_);
    }

    cudaError_t call(HostStep& step) {
        const HostCall& call = step.call;
        Allocation& array = arrays_[call.array];
        auto* const values = static_cast<i32*>(array.pointer);
        const cudaMemcpyKind direction = call.to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
        switch (call.kind) {
        case Kind::allocate: gpu::check(allocate(array, call.memory), call.function.c_str()); break;
        case Kind::release: return release(array);
        case Kind::fill: std::iota(values, values + count_, 1); break;
        case Kind::print: step.output = print(values); break;
        case Kind::copy:
            return call.is_async ? cudaMemcpyAsync(values, arrays_[call.source].pointer, 4 * count_, direction)
                                 : cudaMemcpy(values, arrays_[call.source].pointer, 4 * count_, direction);
        case Kind::launch: {
            std::vector<void*> arguments;
            for (const u32 region : job_.argument_regions())
                arguments.push_back(const_cast<u8*>(job_.regions[region].contents->data()));
            arguments[0] = static_cast<void*>(&array.pointer);
            kernel_.try_launch(call.launch, arguments,
                               nullptr);  // As with <<< >>>, any error waits for cudaGetLastError.
            break;
        }
        case Kind::synchronise: return cudaDeviceSynchronize();
        case Kind::last_error: return cudaGetLastError();
        case Kind::work:
            for (const auto end = Clock::now() + std::chrono::microseconds(call.microseconds); Clock::now() < end;) {
            }
        }
        return cudaSuccess;
    }

    const Job& job_;
    gpu::LoadedKernel kernel_;
    u64 count_;
    bool prints_;
    std::map<std::string, Allocation> arrays_;
};

}  // namespace

void make_calls(HostRun& run, const Prepared& optimised, bool peeks) {
    Caller(optimised).run(run, peeks);
}

}  // namespace warplens
