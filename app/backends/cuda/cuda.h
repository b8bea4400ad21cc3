#pragma once

#include <cuda_runtime_api.h>

#include "backends/cuda/device.h"
#include "backends/cuda/driver.h"

/// Checked CUDA calls, and owners for CUDA's handles.
namespace warplens::gpu {

struct CudaError : GpuError {
    CudaError(cudaError_t error, const std::string& call);
    cudaError_t code;
};

inline void check(cudaError_t error, const char* call) {
    if (error != cudaSuccess) throw CudaError(error, call);
}

/// The driver numbers its errors as the runtime does, and learners know them by the runtime's names.
inline void check(CUresult result, const char* call) {
    check(static_cast<cudaError_t>(result), call);
}

#define WARPLENS_CUDA(call) ::warplens::gpu::check((call), #call)

/// `Release` is a member of Driver.
template <auto Release>
struct Releaser {
    template <class Handle>
    void operator()(Handle handle) const {
        (driver().*Release)(handle);
    }
};

template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using Stream = Owned<cudaStream_t, &Driver::cuStreamDestroy>;
using Event = Owned<cudaEvent_t, &Driver::cuEventDestroy>;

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
    struct Free {
        void operator()(void* memory) const;
    };

    std::unique_ptr<void, Free> memory_;
    u64 capacity_ = 0;
};

/// What the driver has made of a kernel.
struct KernelAttributes {
    u32 registers = 0;
    u32 most_block_threads = 0;
    u64 static_shared_bytes = 0;
};

/// One kernel of some PTX, compiled for this GPU.
class LoadedKernel {
public:
    LoadedKernel(const Device& device, const std::string& ptx, const std::string& symbol);

    void launch(const LaunchConfig& launch, std::span<void*> arguments, cudaStream_t stream) const;
    /// For a launch through CUDA's runtime.
    [[nodiscard]] cudaKernel_t handle() const { return kernel_; }
    [[nodiscard]] const KernelAttributes& attributes() const { return attributes_; }
    /// Null when the compiler has dropped the variable.
    [[nodiscard]] void* variable(const std::string& symbol) const;

private:
    Owned<CUlibrary, &Driver::cuLibraryUnload> library_;
    CUkernel kernel_ = nullptr;
    CUfunction function_ = nullptr;
    KernelAttributes attributes_;
};

/// Waits for all that is queued there.
void synchronise(cudaStream_t stream);
void copy(void* to, const void* from, u64 bytes, cudaStream_t stream);
void clear(void* memory, u64 bytes, cudaStream_t stream);

}  // namespace warplens::gpu
