#include "backends/cuda/runtime_facts.h"

#include "backends/cuda/cuda.h"
#include "core/launch_config.h"
#include "stand_in/properties.h"

namespace warplens::gpu {
namespace {

cudaDeviceProp typical_properties(const Device& device) {
    cudaDeviceProp it{};
    device.name.copy(it.name, sizeof it.name - 1);
    it.major = device.major;
    it.minor = device.minor;
    it.multiProcessorCount = static_cast<int>(device.multiprocessors);
    it.totalGlobalMem = device.memory_bytes;
    it.l2CacheSize = static_cast<int>(device.l2_bytes);
    it.maxThreadsPerMultiProcessor = static_cast<int>(device.threads_an_sm);
    it.maxBlocksPerMultiProcessor = static_cast<int>(device.blocks_an_sm);
    it.regsPerBlock = it.regsPerMultiprocessor = static_cast<int>(device.registers_an_sm);
    it.sharedMemPerMultiprocessor = device.shared_an_sm;
    it.sharedMemPerBlockOptin = device.shared_an_sm - device.shared_reserved;
    it.reservedSharedMemPerBlock = device.shared_reserved;
    it.sharedMemPerBlock = default_shared_limit;
    it.totalConstMem = 65536;
    it.warpSize = warp_size;
    it.maxThreadsPerBlock = max_block_threads;
    for (size_t axis = 0; axis < 3; ++axis) {
        it.maxThreadsDim[axis] = static_cast<int>(max_block[axis]);
        it.maxGridSize[axis] = static_cast<int>(max_grid[axis]);
    }
    it.memPitch = 0x7FFFFFFF;
    it.textureAlignment = it.surfaceAlignment = 512;
    it.texturePitchAlignment = 32;
    it.memoryBusWidth = 256;
    it.asyncEngineCount = 3;
    it.cooperativeLaunch = 1;
    it.canMapHostMemory = it.concurrentKernels = it.unifiedAddressing = it.managedMemory = it.concurrentManagedAccess =
        1;
    it.streamPrioritiesSupported = it.globalL1CacheSupported = it.localL1CacheSupported = it.hostRegisterSupported = 1;
    return it;
}

int attribute_in(const cudaDeviceProp& it, cudaDeviceAttr attribute) {
    switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: return it.maxThreadsPerBlock;
    case cudaDevAttrMaxBlockDimX: return it.maxThreadsDim[0];
    case cudaDevAttrMaxBlockDimY: return it.maxThreadsDim[1];
    case cudaDevAttrMaxBlockDimZ: return it.maxThreadsDim[2];
    case cudaDevAttrMaxGridDimX: return it.maxGridSize[0];
    case cudaDevAttrMaxGridDimY: return it.maxGridSize[1];
    case cudaDevAttrMaxGridDimZ: return it.maxGridSize[2];
    case cudaDevAttrMaxSharedMemoryPerBlock: return static_cast<int>(it.sharedMemPerBlock);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return static_cast<int>(it.sharedMemPerBlockOptin);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return static_cast<int>(it.sharedMemPerMultiprocessor);
    case cudaDevAttrTotalConstantMemory: return static_cast<int>(it.totalConstMem);
    case cudaDevAttrCooperativeLaunch: return it.cooperativeLaunch;
    case cudaDevAttrWarpSize: return it.warpSize;
    case cudaDevAttrMaxPitch: return static_cast<int>(it.memPitch);
    case cudaDevAttrMaxRegistersPerBlock: return it.regsPerBlock;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return it.regsPerMultiprocessor;
    case cudaDevAttrClockRate: return 1'590'000;
    case cudaDevAttrMemoryClockRate: return 5'001'000;
    case cudaDevAttrGlobalMemoryBusWidth: return it.memoryBusWidth;
    case cudaDevAttrTextureAlignment: return static_cast<int>(it.textureAlignment);
    case cudaDevAttrMultiProcessorCount: return it.multiProcessorCount;
    case cudaDevAttrL2CacheSize: return it.l2CacheSize;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return it.maxThreadsPerMultiProcessor;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return it.maxBlocksPerMultiProcessor;
    case cudaDevAttrAsyncEngineCount: return it.asyncEngineCount;
    case cudaDevAttrComputeCapabilityMajor: return it.major;
    case cudaDevAttrComputeCapabilityMinor: return it.minor;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrHostRegisterSupported: return 1;
    default: return 0;
    }
}

}  // namespace

std::string error_name(int code) {
    return cudaGetErrorName(static_cast<cudaError_t>(code));
}

std::string error_text(int code) {
    return cudaGetErrorString(static_cast<cudaError_t>(code));
}

Device emulated_device(Device chosen) {
    chosen.name += " (warplens emulator)";
    chosen.memory_bytes = std::min(chosen.memory_bytes, u64{8} << 30);
    return chosen;
}

DeviceFacts::DeviceFacts(Device device, bool is_real)
    : device_(std::move(device)), is_real_(is_real), properties_(sizeof(cudaDeviceProp)) {
    cudaDeviceProp properties = typical_properties(device_);
    if (is_real && device_.runs_runtime()) {
        WARPLENS_CUDA(cudaGetDeviceProperties(&properties, device_.ordinal));
    } else if (is_real) {
        properties.memoryBusWidth = attribute(cudaDevAttrGlobalMemoryBusWidth).value_or(0);
        properties.asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount).value_or(0);

        properties.concurrentManagedAccess = device_.shares_managed_memory ? 1 : 0;
    }
    // A program that asks first is told that what warplens lacks is not there, and can do without it. A cooperative
    // launch has no substitute, so it is left to be refused by name.
    properties.pageableMemoryAccess = properties.memoryPoolsSupported = properties.clusterLaunch = 0;
    protocol::pack_properties(properties, properties_.data());
}

std::optional<int> DeviceFacts::attribute(u64 attribute) const {
    if (attribute == 0 || attribute >= cudaDevAttrMax) return std::nullopt;
    const auto asked = static_cast<cudaDeviceAttr>(attribute);
    const bool is_lacking = asked == cudaDevAttrPageableMemoryAccess || asked == cudaDevAttrMemoryPoolsSupported ||
                            asked == cudaDevAttrClusterLaunch;
    if (!is_real_ || is_lacking) return attribute_in(typical_properties(device_), asked);
    int value = 0;
    const CUresult result =
        driver().cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(asked), device_.ordinal);
    // An older driver does not know the latest attributes, whose features it then lacks.
    return result == CUDA_SUCCESS || !device_.runs_runtime() ? std::optional(value) : std::nullopt;
}

}  // namespace warplens::gpu
