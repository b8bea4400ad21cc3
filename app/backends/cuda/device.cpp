#include "backends/cuda/device.h"

#include <cuda_occupancy.h>
#include <cuda_runtime_api.h>
#include <fmt/format.h>

namespace warplens::gpu {
namespace {

std::string version_of(int number) {
    return fmt::format("{}.{}", number / 1000, number % 1000 / 10);
}

}  // namespace

std::pair<Message, Message> lack_of(int driver_version, int major, int minor) {
    if (driver_version / 1000 < CUDART_VERSION / 1000)
        return {tr("the NVIDIA driver stops at CUDA {}", version_of(driver_version)),
                tr("Update to driver 580 or later, which runs CUDA 13.")};
    if (major * 10 + minor < 75)
        return {tr("the GPU has compute capability {}.{}", major, minor),
                tr("CUDA 13 needs 7.5 or later: a GeForce GTX 16 or RTX card, or newer.")};
    return {};
}

Device find_device() {
    Device device;
    const auto lacking = [&](Message lack, Message remedy) {
        device.lack = std::move(lack);
        device.remedy = std::move(remedy);
        return device;
    };
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        return lacking(tr("no NVIDIA driver is installed"),
                       tr("If this machine has an NVIDIA GPU, install driver 580 or later."));
    }
    device.driver_supports = version_of(driver);
    // An old driver cannot even be asked about the GPU.
    if (const auto [lack, remedy] = lack_of(driver, 7, 5); !lack.empty()) return lacking(lack, remedy);
    cudaDeviceProp properties{};
    cudaError_t error = cudaGetDeviceProperties(&properties, 0);
    if (error == cudaErrorNoDevice)
        return lacking(tr("CUDA finds no GPU"),
                       tr("Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide it."));
    if (error == cudaSuccess) {
        device.name = properties.name;
        device.major = properties.major;
        device.minor = properties.minor;
        device.multiprocessors = static_cast<u32>(properties.multiProcessorCount);
        device.memory_bytes = properties.totalGlobalMem;
        device.l2_bytes = static_cast<u64>(properties.l2CacheSize);
        device.threads_an_sm = static_cast<u32>(properties.maxThreadsPerMultiProcessor);
        device.blocks_an_sm = static_cast<u32>(properties.maxBlocksPerMultiProcessor);
        device.registers_an_sm = static_cast<u32>(properties.regsPerMultiprocessor);
        device.shared_an_sm = properties.sharedMemPerMultiprocessor;
        device.shared_reserved = properties.reservedSharedMemPerBlock;
        if (const auto [lack, remedy] = lack_of(driver, device.major, device.minor); !lack.empty())
            return lacking(lack, remedy);
        error = cudaSetDevice(0);
    }
    if (error == cudaSuccess) return device;
    return lacking(tr("CUDA does not start ({})", cudaGetErrorName(error)),
                   tr("CUDA says: {}. Check nvidia-smi; a driver update needs a restart.", cudaGetErrorString(error)));
}

std::vector<std::string> device_names() {
    std::vector<std::string> names;
    cudaDeviceProp properties{};
    while (cudaGetDeviceProperties(&properties, static_cast<int>(names.size())) == cudaSuccess)
        names.emplace_back(properties.name);
    cudaGetLastError();
    return names;
}

bool is_context_lost() {
    return cudaDeviceSynchronize() != cudaSuccess;
}

Occupancy occupancy_of(const Device& device, u32 block_threads, u32 registers, u64 shared_bytes) {
    cudaOccDeviceProp properties;
    properties.computeMajor = device.major;
    properties.computeMinor = device.minor;
    properties.maxThreadsPerBlock = 1024;
    properties.maxThreadsPerMultiprocessor = static_cast<int>(device.threads_an_sm);
    properties.regsPerBlock = properties.regsPerMultiprocessor = static_cast<int>(device.registers_an_sm);
    properties.warpSize = warp_size;
    properties.sharedMemPerBlock = u64{48} * 1024;
    properties.sharedMemPerMultiprocessor = device.shared_an_sm;
    properties.numSms = static_cast<int>(device.multiprocessors);
    properties.sharedMemPerBlockOptin = device.shared_an_sm - device.shared_reserved;
    properties.reservedSharedMemPerBlock = device.shared_reserved;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = properties.maxThreadsPerBlock;
    kernel.numRegs = static_cast<int>(registers);
    kernel.numBlockBarriers = 1;
    const cudaOccDeviceState state;
    cudaOccResult result{};
    Occupancy occupancy{.registers = registers,
                        .shared_bytes = shared_bytes,
                        .most_warps = device.threads_an_sm / warp_size,
                        .multiprocessors = device.multiprocessors};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &kernel, &state, static_cast<int>(block_threads),
                                                shared_bytes) != CUDA_OCC_SUCCESS)
        return occupancy;
    occupancy.blocks = static_cast<u32>(result.activeBlocksPerMultiprocessor);
    occupancy.warps = occupancy.blocks * static_cast<u32>(divide_up(block_threads, warp_size));
    const auto limited_by = [&](unsigned factor) { return (result.limitingFactors & factor) != 0; };
    if (limited_by(OCC_LIMIT_SHARED_MEMORY)) occupancy.limit = OccupancyLimit::shared_memory;
    if (limited_by(OCC_LIMIT_REGISTERS)) occupancy.limit = OccupancyLimit::registers;
    if (limited_by(OCC_LIMIT_WARPS)) occupancy.limit = OccupancyLimit::warps;
    return occupancy;
}

}  // namespace warplens::gpu
