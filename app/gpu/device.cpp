#include "gpu/device.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

namespace warplens::gpu {

Device find_device() {
    Device device;
    const auto lacking = [&](std::string lack, std::string remedy) {
        device.lack = std::move(lack);
        device.remedy = std::move(remedy);
        return device;
    };
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
        return lacking("no NVIDIA driver is installed",
                       "If this machine has an NVIDIA GPU, install driver 580 or later.");
    }
    device.driver_supports = fmt::format("{}.{}", driver / 1000, driver % 1000 / 10);
    if (driver / 1000 < CUDART_VERSION / 1000) {
        return lacking(fmt::format("the NVIDIA driver stops at CUDA {}", device.driver_supports),
                       "Update to driver 580 or later, which runs CUDA 13.");
    }
    cudaDeviceProp properties{};
    cudaError_t error = cudaGetDeviceProperties(&properties, 0);
    if (error == cudaErrorNoDevice)
        return lacking("CUDA finds no GPU",
                       "Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide it.");
    if (error == cudaSuccess) {
        device.name = properties.name;
        device.major = properties.major;
        device.minor = properties.minor;
        device.multiprocessors = static_cast<u32>(properties.multiProcessorCount);
        device.memory_bytes = properties.totalGlobalMem;
        if (device.major * 10 + device.minor < 75) {
            return lacking(fmt::format("the {} has compute capability {}.{}", device.name, device.major, device.minor),
                           "CUDA 13 needs 7.5 or later: a GeForce GTX 16 or RTX card, or newer.");
        }
        error = cudaSetDevice(0);
    }
    if (error == cudaSuccess) return device;
    return lacking(
        fmt::format("CUDA does not start ({})", cudaGetErrorName(error)),
        fmt::format("CUDA says: {}. Check nvidia-smi; a driver update needs a restart.", cudaGetErrorString(error)));
}

}  // namespace warplens::gpu
