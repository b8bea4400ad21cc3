// What older toolkits had and CUDA 13 dropped. Each use gets a warning, which app/program/compile/compiler_log.cpp
// reads.
#pragma once

#include <cuda_runtime.h>

#define WARPLENS_DROPPED(old, replacement) __attribute__((deprecated("warplens dropped: " old " -> " replacement)))

#if CUDART_VERSION >= 13000
#define WARPLENS_RENAMED(old, replacement)           \
    template <class... Arguments>                    \
    WARPLENS_DROPPED(#old, #replacement)             \
    inline cudaError_t old(Arguments... arguments) { \
        return replacement(arguments...);            \
    }
WARPLENS_RENAMED(cudaThreadSynchronize, cudaDeviceSynchronize)
WARPLENS_RENAMED(cudaThreadExit, cudaDeviceReset)
WARPLENS_RENAMED(cudaThreadSetLimit, cudaDeviceSetLimit)
WARPLENS_RENAMED(cudaThreadGetLimit, cudaDeviceGetLimit)
WARPLENS_RENAMED(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig)
WARPLENS_RENAMED(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig)

inline cudaMemLocation warplens_location(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
            device == cudaCpuDeviceId ? 0 : device};
}

WARPLENS_DROPPED("cudaMemPrefetchAsync(..., int device)", "cudaMemPrefetchAsync(..., cudaMemLocation, flags)")
inline cudaError_t cudaMemPrefetchAsync(const void* address, size_t bytes, int device, cudaStream_t stream = nullptr) {
    return cudaMemPrefetchAsync(address, bytes, warplens_location(device), 0, stream);
}

WARPLENS_DROPPED("cudaMemAdvise(..., int device)", "cudaMemAdvise(..., cudaMemLocation)")
inline cudaError_t cudaMemAdvise(const void* address, size_t bytes, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(address, bytes, advice, warplens_location(device));
}

struct warplens_device_properties : cudaDeviceProp {
    WARPLENS_DROPPED("clockRate", "cudaDevAttrClockRate") int clockRate;
    WARPLENS_DROPPED("memoryClockRate", "cudaDevAttrMemoryClockRate") int memoryClockRate;
    WARPLENS_DROPPED("deviceOverlap", "asyncEngineCount") int deviceOverlap;
    WARPLENS_DROPPED("kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout") int kernelExecTimeoutEnabled;
    WARPLENS_DROPPED("computeMode", "cudaDevAttrComputeMode") int computeMode;
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
inline cudaError_t cudaGetDeviceProperties(warplens_device_properties* properties, int device) {
    const cudaError_t error = cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(properties), device);
    if (error != cudaSuccess) return error;
    cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
    cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
    cudaDeviceGetAttribute(&properties->deviceOverlap, cudaDevAttrGpuOverlap, device);
    properties->kernelExecTimeoutEnabled = 0;
    properties->computeMode = cudaComputeModeDefault;
    return error;
}
#pragma GCC diagnostic pop

#define cudaDeviceProp warplens_device_properties
#endif

#ifdef __CUDACC__
// A warp's calls without _sync took the lanes that were there. CUDA still declares some that no GPU of today runs, so
// they are renamed. These macros take no arguments, and so also rename a library's class of that name as a whole.
#define WARPLENS_UNSYNCED(name)                                       \
    template <class... Arguments>                                     \
    WARPLENS_DROPPED("__" #name, "__" #name "_sync(0xffffffff, ...)") \
    __device__ inline auto warplens_##name(Arguments... arguments) {  \
        return __##name##_sync(__activemask(), arguments...);         \
    }
WARPLENS_UNSYNCED(shfl)
WARPLENS_UNSYNCED(shfl_up)
WARPLENS_UNSYNCED(shfl_down)
WARPLENS_UNSYNCED(shfl_xor)
WARPLENS_UNSYNCED(any)
WARPLENS_UNSYNCED(all)
WARPLENS_UNSYNCED(ballot)
#define __shfl warplens_shfl
#define __shfl_up warplens_shfl_up
#define __shfl_down warplens_shfl_down
#define __shfl_xor warplens_shfl_xor
#define __any warplens_any
#define __all warplens_all
#define __ballot warplens_ballot
#endif
