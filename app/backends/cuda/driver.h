#pragma once

#include <cuda.h>

#include <string>
#include <vector>

#include "platform/library.h"

namespace warplens::gpu {

/// NVIDIA's driver, loaded when warplens starts. CUDA's runtime would refuse every driver older than its own toolkit,
/// so launches use these functions, all of which driver 535 has.
///
///     WARPLENS_CUDA(driver().cuStreamSynchronize(stream));
class Driver {
    platform::Library library_;
    std::vector<std::string> missing_;

    template <class Function>
    Function* find(const char* name) {
        void* const function = library_.function(name);
        if (function == nullptr) missing_.emplace_back(name);
        return reinterpret_cast<Function*>(function);
    }

public:
    explicit Driver(const char* file) : library_(file) {}

    /// The functions that this driver lacks. Their pointers are null.
    [[nodiscard]] const std::vector<std::string>& missing() const { return missing_; }

// cuda.h turns many names into those of later versions, such as cuMemAlloc_v2, which are the ones to look up.
#define WARPLENS_QUOTED(name) #name
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares that name.
#define WARPLENS_FUNCTION(name) decltype(&::name) name = find<decltype(::name)>(WARPLENS_QUOTED(name))
    // NOLINTBEGIN(readability-identifier-naming)
    WARPLENS_FUNCTION(cuInit);
    WARPLENS_FUNCTION(cuDriverGetVersion);
    WARPLENS_FUNCTION(cuDeviceGetCount);
    WARPLENS_FUNCTION(cuDeviceGetName);
    WARPLENS_FUNCTION(cuDeviceGetAttribute);
    WARPLENS_FUNCTION(cuDeviceTotalMem);
    WARPLENS_FUNCTION(cuDevicePrimaryCtxRetain);
    WARPLENS_FUNCTION(cuCtxSetCurrent);
    WARPLENS_FUNCTION(cuCtxSynchronize);
    WARPLENS_FUNCTION(cuMemGetInfo);
    WARPLENS_FUNCTION(cuMemAlloc);
    WARPLENS_FUNCTION(cuMemFree);
    WARPLENS_FUNCTION(cuMemAllocHost);
    WARPLENS_FUNCTION(cuMemFreeHost);
    WARPLENS_FUNCTION(cuMemcpyAsync);
    WARPLENS_FUNCTION(cuMemcpy2DAsync);
    WARPLENS_FUNCTION(cuMemsetD8Async);
    WARPLENS_FUNCTION(cuStreamCreate);
    WARPLENS_FUNCTION(cuStreamDestroy);
    WARPLENS_FUNCTION(cuStreamQuery);
    WARPLENS_FUNCTION(cuStreamSynchronize);
    WARPLENS_FUNCTION(cuEventCreate);
    WARPLENS_FUNCTION(cuEventDestroy);
    WARPLENS_FUNCTION(cuEventRecord);
    WARPLENS_FUNCTION(cuEventSynchronize);
    WARPLENS_FUNCTION(cuLibraryLoadData);
    WARPLENS_FUNCTION(cuLibraryUnload);
    WARPLENS_FUNCTION(cuLibraryGetKernel);
    WARPLENS_FUNCTION(cuLibraryGetGlobal);
    WARPLENS_FUNCTION(cuKernelGetFunction);
    WARPLENS_FUNCTION(cuFuncGetAttribute);
    WARPLENS_FUNCTION(cuFuncSetAttribute);
    WARPLENS_FUNCTION(cuLaunchKernel);
    WARPLENS_FUNCTION(cuGraphicsMapResources);
    WARPLENS_FUNCTION(cuGraphicsUnmapResources);
    WARPLENS_FUNCTION(cuGraphicsResourceGetMappedPointer);
    WARPLENS_FUNCTION(cuGraphicsUnregisterResource);
#undef WARPLENS_FUNCTION
#undef WARPLENS_QUOTED
    // Its second version came with CUDA 12.8, and takes the same arguments.
    decltype(&::cuEventElapsedTime) cuEventElapsedTime = find<decltype(::cuEventElapsedTime)>("cuEventElapsedTime");
    // The header that declares this one would bring in OpenGL's.
    using RegisterBuffer = CUresult(CUgraphicsResource* resource, unsigned buffer, unsigned flags);
    RegisterBuffer* cuGraphicsGLRegisterBuffer = find<RegisterBuffer>("cuGraphicsGLRegisterBuffer");
    // NOLINTEND(readability-identifier-naming)
};

/// The machine's driver. Once a GPU has been chosen, this also makes it the calling thread's.
const Driver& driver();

/// Makes that GPU the one for all later calls, from any thread.
CUresult choose_device(int ordinal);

}  // namespace warplens::gpu
