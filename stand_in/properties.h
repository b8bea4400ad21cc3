// A cudaDeviceProp, as it travels from warplens to a program. CUDA 12 and 13 lay that struct out differently, so the
// members that both have go one after another.
#pragma once

#include <cuda_runtime_api.h>

#include <cstring>

namespace warplens::protocol {

/// Calls `visit` with the address and the size of each.
template <class Visit>
void visit_properties(cudaDeviceProp& it, Visit visit) {
    const auto visit_all = [&](auto&... members) { (visit(static_cast<void*>(&members), sizeof members), ...); };
    visit_all(it.name, it.uuid, it.luid, it.luidDeviceNodeMask, it.totalGlobalMem, it.sharedMemPerBlock,
              it.regsPerBlock, it.warpSize, it.memPitch, it.maxThreadsPerBlock, it.maxThreadsDim, it.maxGridSize,
              it.totalConstMem, it.major, it.minor, it.textureAlignment, it.texturePitchAlignment,
              it.multiProcessorCount, it.integrated, it.canMapHostMemory, it.maxTexture1D, it.maxTexture1DMipmap,
              it.maxTexture2D, it.maxTexture2DMipmap, it.maxTexture2DLinear, it.maxTexture2DGather, it.maxTexture3D,
              it.maxTexture3DAlt, it.maxTextureCubemap, it.maxTexture1DLayered, it.maxTexture2DLayered,
              it.maxTextureCubemapLayered, it.maxSurface1D, it.maxSurface2D, it.maxSurface3D, it.maxSurface1DLayered,
              it.maxSurface2DLayered, it.maxSurfaceCubemap, it.maxSurfaceCubemapLayered, it.surfaceAlignment,
              it.concurrentKernels, it.ECCEnabled, it.pciBusID, it.pciDeviceID, it.pciDomainID, it.tccDriver,
              it.asyncEngineCount, it.unifiedAddressing, it.memoryBusWidth, it.l2CacheSize, it.persistingL2CacheMaxSize,
              it.maxThreadsPerMultiProcessor, it.streamPrioritiesSupported, it.globalL1CacheSupported,
              it.localL1CacheSupported, it.sharedMemPerMultiprocessor, it.regsPerMultiprocessor, it.managedMemory,
              it.isMultiGpuBoard, it.multiGpuBoardGroupID, it.hostNativeAtomicSupported, it.pageableMemoryAccess,
              it.concurrentManagedAccess, it.computePreemptionSupported, it.canUseHostPointerForRegisteredMem,
              it.cooperativeLaunch, it.sharedMemPerBlockOptin, it.pageableMemoryAccessUsesHostPageTables,
              it.directManagedMemAccessFromHost, it.maxBlocksPerMultiProcessor, it.accessPolicyMaxWindowSize,
              it.reservedSharedMemPerBlock, it.hostRegisterSupported, it.sparseCudaArraySupported,
              it.hostRegisterReadOnlySupported, it.timelineSemaphoreInteropSupported, it.memoryPoolsSupported,
              it.gpuDirectRDMASupported, it.gpuDirectRDMAFlushWritesOptions, it.gpuDirectRDMAWritesOrdering,
              it.memoryPoolSupportedHandleTypes, it.deferredMappingCudaArraySupported, it.ipcEventSupported,
              it.clusterLaunch, it.unifiedFunctionPointers);
}

/// Both need room for a whole cudaDeviceProp.
inline void pack_properties(cudaDeviceProp properties, unsigned char* bytes) {
    visit_properties(properties, [&](const void* member, size_t size) {
        std::memcpy(bytes, member, size);
        bytes += size;
    });
}

inline cudaDeviceProp unpack_properties(const unsigned char* bytes) {
    cudaDeviceProp properties{};
    visit_properties(properties, [&](void* member, size_t size) {
        std::memcpy(member, bytes, size);
        bytes += size;
    });
    return properties;
}

}  // namespace warplens::protocol
