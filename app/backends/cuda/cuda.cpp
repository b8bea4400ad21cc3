#include "backends/cuda/cuda.h"

namespace warplens::gpu {
namespace {

Message describe(cudaError_t error, const std::string& call) {
    if (error == cudaErrorMemoryAllocation)
        return tr(
            "the GPU is out of memory (cudaErrorMemoryAllocation): close other GPU programs, or try a smaller size");
    const std::string_view function =
        std::string_view(call).substr(call.starts_with("driver()") ? call.find('.') + 1 : 0);
    return tr("{} failed with {}: {}", function.substr(0, function.find('(')), cudaGetErrorName(error),
              cudaGetErrorString(error));
}

CUdeviceptr address_of(const void* memory) {
    return std::bit_cast<CUdeviceptr>(memory);
}

}  // namespace

CudaError::CudaError(cudaError_t error, const std::string& call) : GpuError(describe(error, call)), code(error) {}

Stream make_stream() {
    cudaStream_t stream = nullptr;
    WARPLENS_CUDA(driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return Stream(stream);
}

Event make_event() {
    cudaEvent_t event = nullptr;
    WARPLENS_CUDA(driver().cuEventCreate(&event, CU_EVENT_DEFAULT));
    return Event(event);
}

double seconds_between(const Event& earlier, const Event& later) {
    float milliseconds = 0;
    WARPLENS_CUDA(driver().cuEventSynchronize(later.get()));
    WARPLENS_CUDA(driver().cuEventElapsedTime(&milliseconds, earlier.get(), later.get()));
    return milliseconds / 1e3;
}

void CudaBuffer::Free::operator()(void* memory) const {
    driver().cuMemFree(address_of(memory));
}

void* CudaBuffer::reserve(u64 bytes) {
    if (!memory_ || bytes > capacity_ || is_wasteful(capacity_, bytes)) {
        memory_.reset();
        CUdeviceptr memory = 0;
        capacity_ = align_up(bytes + 1, u64{1} << 16);
        WARPLENS_CUDA(driver().cuMemAlloc(&memory, capacity_));
        memory_.reset(std::bit_cast<void*>(memory));
    }
    return memory_.get();
}

LoadedKernel::LoadedKernel(const Device& device, const std::string& ptx, const std::string& symbol) {
    std::string log(4096, '\0');
    // The driver would take many seconds to optimise a huge kernel, such as one with recursive virtual calls.
    constexpr size_t huge_ptx = size_t{2} << 20;
    const size_t optimisation = ptx.size() > huge_ptx ? 0 : 4;
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_OPTIMIZATION_LEVEL};
    std::array<void*, 3> values{log.data(), std::bit_cast<void*>(log.size() - 1), std::bit_cast<void*>(optimisation)};
    const std::string accepted = ptx_for(device, ptx);
    CUlibrary library = nullptr;
    CUresult error = driver().cuLibraryLoadData(&library, accepted.c_str(), options.data(), values.data(),
                                                options.size(), nullptr, nullptr, 0);
    library_.reset(library);
    if (error == CUDA_SUCCESS) error = driver().cuLibraryGetKernel(&kernel_, library, symbol.c_str());
    // Loading is lazy. Asking for the function forces it now, while the log is alive and before anything is timed.
    if (error == CUDA_SUCCESS) error = driver().cuKernelGetFunction(&function_, kernel_);
    log.resize(log.find('\0'));
    check(error, (log.empty() ? "loading the kernel" : "loading the kernel [" + log + "]").c_str());

    const auto attribute = [&](CUfunction_attribute which) {
        int value = 0;
        WARPLENS_CUDA(driver().cuFuncGetAttribute(&value, which, function_));
        return static_cast<u32>(value);
    };
    attributes_ = {.registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
                   .most_block_threads = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                   .static_shared_bytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)};
}

void LoadedKernel::launch(const LaunchConfig& launch, std::span<void*> arguments, cudaStream_t stream) const {
    // Only a program that has opted in gets this far with more than the default.
    if (attributes_.static_shared_bytes + u64{launch.shared_bytes} > default_shared_limit)
        WARPLENS_CUDA(driver().cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                  static_cast<int>(launch.shared_bytes)));
    WARPLENS_CUDA(driver().cuLaunchKernel(function_, launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x,
                                          launch.block.y, launch.block.z, launch.shared_bytes, stream, arguments.data(),
                                          nullptr));
}

void* LoadedKernel::variable(const std::string& symbol) const {
    CUdeviceptr address = 0;
    size_t bytes = 0;
    const CUresult result = driver().cuLibraryGetGlobal(&address, &bytes, library_.get(), symbol.c_str());
    return result == CUDA_SUCCESS ? std::bit_cast<void*>(address) : nullptr;
}

void synchronise(cudaStream_t stream) {
    WARPLENS_CUDA(driver().cuStreamSynchronize(stream));
}

void copy(void* to, const void* from, u64 bytes, cudaStream_t stream) {
    if (bytes > 0) WARPLENS_CUDA(driver().cuMemcpyAsync(address_of(to), address_of(from), bytes, stream));
}

void clear(void* memory, u64 bytes, cudaStream_t stream) {
    if (bytes > 0) WARPLENS_CUDA(driver().cuMemsetD8Async(address_of(memory), 0, bytes, stream));
}

}  // namespace warplens::gpu
