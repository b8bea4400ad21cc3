#pragma once

#include <cuda_runtime_api.h>

#include "backends/backend.h"

/// Checked CUDA calls, and owners for CUDA's handles.
namespace warplens::gpu {

struct CudaError : GpuError {
    CudaError(cudaError_t error, const std::string& call);
    cudaError_t code;
};

inline void check(cudaError_t error, const char* call) {
    if (error != cudaSuccess) throw CudaError(error, call);
}

#define WARPLENS_CUDA(call) ::warplens::gpu::check((call), #call)

template <auto Release>
struct Releaser {
    template <class Handle>
    void operator()(Handle handle) const {
        Release(handle);
    }
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;

Stream make_stream();
Event make_event();
/// Waits for the later one.
double seconds_between(const Event& earlier, const Event& later);

/// Whether so much is unused that it should be given back, although a slider may soon need it again.
constexpr bool is_wasteful(u64 capacity, u64 needed) {
    return capacity > (u64{4} << 20) && capacity / 16 > needed;
}

/// Device memory that is kept between uses.
class CudaBuffer {
public:
    /// At least `bytes` bytes. A change of size may lose the contents.
    void* reserve(u64 bytes);
    [[nodiscard]] void* get() const { return memory_.get(); }

private:
    Owned<void*, cudaFree> memory_;
    u64 capacity_ = 0;
};

/// One kernel of some PTX, compiled for this GPU.
class LoadedKernel {
public:
    LoadedKernel(const std::string& ptx, const std::string& symbol);

    void launch(const LaunchConfig& launch, std::span<void*> arguments, cudaStream_t stream) const;
    /// Leaves an error for cudaGetLastError to find.
    cudaError_t try_launch(const LaunchConfig& launch, std::span<void*> arguments, cudaStream_t stream) const;
    [[nodiscard]] const cudaFuncAttributes& attributes() const { return attributes_; }
    /// Null when the compiler has dropped the variable.
    [[nodiscard]] void* variable(const std::string& symbol) const;

private:
    Owned<cudaLibrary_t, cudaLibraryUnload> library_;
    cudaKernel_t kernel_ = nullptr;
    cudaFuncAttributes attributes_{};
};

void copy(void* to, const void* from, u64 bytes, cudaStream_t stream);
void clear(void* memory, u64 bytes, cudaStream_t stream);

}  // namespace warplens::gpu
