#include "backends/cuda/real_runtime.h"

#include "backends/cuda/cuda.h"
#include "platform/process.h"

namespace warplens::gpu {

namespace {

RealRuntime::Status status_of(cudaError_t error) {
    return error == cudaSuccess ? "" : cudaGetErrorName(error);
}

cudaError_t free_memory(void* pointer, MemoryKind kind) {
    if (kind == MemoryKind::pinned) return cudaFreeHost(pointer);
    if (kind != MemoryKind::pageable) return cudaFree(pointer);
    std::free(pointer);
    return cudaSuccess;
}

}  // namespace

struct RealRuntime::Handles {
    LoadedKernel kernel;
    std::vector<Event> events;
};

RealRuntime::RealRuntime(const CompiledKernel& kernel, size_t marks)
    : handles_(std::make_unique<Handles>(LoadedKernel(kernel.ptx, kernel.flat.symbol))) {
    for (size_t index = 0; index < marks; ++index) handles_->events.push_back(make_event());
}

RealRuntime::~RealRuntime() {
    platform::capture_output([] { cudaDeviceSynchronize(); });  // A kernel's printf must not land in our own output.
    for (const auto& [pointer, kind] : allocations_) free_memory(pointer, kind);
    cudaGetLastError();
}

void* RealRuntime::allocate(MemoryKind kind, u64 bytes) {
    void* pointer = nullptr;
    bytes = std::max<u64>(bytes, 1);
    switch (kind) {
    case MemoryKind::device: WARPLENS_CUDA(cudaMalloc(&pointer, bytes)); break;
    case MemoryKind::pinned: WARPLENS_CUDA(cudaMallocHost(&pointer, bytes)); break;
    case MemoryKind::managed: WARPLENS_CUDA(cudaMallocManaged(&pointer, bytes)); break;
    case MemoryKind::pageable: pointer = std::malloc(bytes); break;
    }
    if (pointer == nullptr) throw std::bad_alloc();
    allocations_[pointer] = kind;
    return pointer;
}

RealRuntime::Status RealRuntime::release(void* pointer) {
    const auto allocation = allocations_.extract(pointer);
    return allocation ? status_of(free_memory(pointer, allocation.mapped())) : "";
}

RealRuntime::Status RealRuntime::copy(void* to, const void* from, u64 bytes, bool to_device, bool is_async) {
    const cudaMemcpyKind direction = to_device ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
    return status_of(is_async ? cudaMemcpyAsync(to, from, bytes, direction) : cudaMemcpy(to, from, bytes, direction));
}

void RealRuntime::launch(const LaunchConfig& launch, std::span<void*> arguments) const {
    handles_->kernel.try_launch(launch, arguments, nullptr);
}

RealRuntime::Status RealRuntime::synchronise() {
    return status_of(cudaDeviceSynchronize());
}

RealRuntime::Status RealRuntime::last_error() {
    return status_of(cudaGetLastError());
}

void RealRuntime::read(void* to, const void* from, u64 bytes) {
    WARPLENS_CUDA(cudaDeviceSynchronize());
    WARPLENS_CUDA(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

void RealRuntime::mark(size_t index) const {
    WARPLENS_CUDA(cudaEventRecord(handles_->events.at(index).get()));
}

double RealRuntime::seconds_between(size_t earlier, size_t later) const {
    float milliseconds = 0;
    WARPLENS_CUDA(cudaEventSynchronize(handles_->events.at(later).get()));
    WARPLENS_CUDA(
        cudaEventElapsedTime(&milliseconds, handles_->events.at(earlier).get(), handles_->events.at(later).get()));
    return milliseconds / 1e3;
}

}  // namespace warplens::gpu
