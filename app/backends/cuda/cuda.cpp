#include "backends/cuda/cuda.h"

namespace warplens::gpu {
namespace {

Message describe(cudaError_t error, const std::string& call) {
    if (error == cudaErrorMemoryAllocation)
        return tr(
            "the GPU is out of memory (cudaErrorMemoryAllocation): close other GPU programs, or try a smaller size");
    return tr("{} failed with {}: {}", call.substr(0, call.find('(')), cudaGetErrorName(error),
              cudaGetErrorString(error));
}

}  // namespace

CudaError::CudaError(cudaError_t error, const std::string& call) : GpuError(describe(error, call)), code(error) {
    cudaGetLastError();  // Clears the error, unless it has cost the context.
}

Stream make_stream() {
    cudaStream_t stream = nullptr;
    WARPLENS_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return Stream(stream);
}

Event make_event() {
    cudaEvent_t event = nullptr;
    WARPLENS_CUDA(cudaEventCreate(&event));
    return Event(event);
}

double seconds_between(const Event& earlier, const Event& later) {
    float milliseconds = 0;
    WARPLENS_CUDA(cudaEventSynchronize(later.get()));
    WARPLENS_CUDA(cudaEventElapsedTime(&milliseconds, earlier.get(), later.get()));
    return milliseconds / 1e3;
}

void* CudaBuffer::reserve(u64 bytes) {
    if (!memory_ || bytes > capacity_ || is_wasteful(capacity_, bytes)) {
        memory_.reset();
        void* memory = nullptr;
        capacity_ = align_up(bytes + 1, u64{1} << 16);
        WARPLENS_CUDA(cudaMalloc(&memory, capacity_));
        memory_.reset(memory);
    }
    return memory_.get();
}

LoadedKernel::LoadedKernel(const std::string& ptx, const std::string& symbol) {
    std::string log(4096, '\0');
    // The driver would take many seconds to optimise a huge kernel, such as one with recursive virtual calls.
    constexpr size_t huge_ptx = size_t{2} << 20;
    const size_t optimisation = ptx.size() > huge_ptx ? 0 : 4;
    std::array options{cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes, cudaJitOptimizationLevel};
    std::array<void*, 3> values{log.data(), std::bit_cast<void*>(log.size() - 1), std::bit_cast<void*>(optimisation)};
    cudaLibrary_t library = nullptr;
    cudaError_t error =
        cudaLibraryLoadData(&library, ptx.c_str(), options.data(), values.data(), options.size(), nullptr, nullptr, 0);
    library_.reset(library);
    if (error == cudaSuccess) error = cudaLibraryGetKernel(&kernel_, library, symbol.c_str());
    // Loading is lazy. Asking about the kernel forces it now, while the log is alive and before anything is timed.
    if (error == cudaSuccess) error = cudaFuncGetAttributes(&attributes_, kernel_);
    log.resize(log.find('\0'));
    if (error != cudaSuccess)
        throw CudaError(error, log.empty() ? "loading the kernel" : "loading the kernel [" + log + "]");
}

cudaError_t LoadedKernel::try_launch(const LaunchConfig& launch, std::span<void*> arguments,
                                     cudaStream_t stream) const {
    const auto as_cuda = [](Dim3 size) { return dim3(size.x, size.y, size.z); };
    return cudaLaunchKernel(kernel_, as_cuda(launch.grid), as_cuda(launch.block), arguments.data(), launch.shared_bytes,
                            stream);
}

void LoadedKernel::launch(const LaunchConfig& launch, std::span<void*> arguments, cudaStream_t stream) const {
    check(try_launch(launch, arguments, stream), "cudaLaunchKernel");
}

void* LoadedKernel::variable(const std::string& symbol) const {
    void* address = nullptr;
    size_t bytes = 0;
    if (cudaLibraryGetGlobal(&address, &bytes, library_.get(), symbol.c_str()) == cudaSuccess) return address;
    cudaGetLastError();
    return nullptr;
}

void copy(void* to, const void* from, u64 bytes, cudaStream_t stream) {
    if (bytes > 0) WARPLENS_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

void clear(void* memory, u64 bytes, cudaStream_t stream) {
    if (bytes > 0) WARPLENS_CUDA(cudaMemsetAsync(memory, 0, bytes, stream));
}

}  // namespace warplens::gpu
