#include "backends/cuda/device.h"

#include <cuda_occupancy.h>
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <charconv>

#include "backends/cuda/driver.h"

namespace warplens::gpu {
namespace {

constexpr int oldest_driver = 12020;  // Driver 535.
constexpr int oldest_capability = 75;

bool is_new_enough(const Device& device) {
    return device.major * 10 + device.minor >= oldest_capability;
}

Device lacking(Device device, Message lack, Message remedy) {
    device.lack = std::move(lack);
    device.remedy = std::move(remedy);
    return device;
}

Device failing(Device device, CUresult result) {
    const auto error = static_cast<cudaError_t>(result);
    return lacking(std::move(device), tr("CUDA does not start ({})", cudaGetErrorName(error)),
                   tr("CUDA says: {}. Check nvidia-smi; a driver update needs a restart.", cudaGetErrorString(error)));
}

Device describe_device(int ordinal, int driver_version) {
    // Windows allows 2 seconds, and X11 somewhat more.
    constexpr double shortest_watchdog = 2;
    const auto ask = [&](CUdevice_attribute attribute) {
        int value = 0;
        driver().cuDeviceGetAttribute(&value, attribute, ordinal);
        return static_cast<u32>(value);
    };
    std::array<char, 256> name{};
    driver().cuDeviceGetName(name.data(), name.size() - 1, ordinal);
    size_t memory_bytes = 0;
    driver().cuDeviceTotalMem(&memory_bytes, ordinal);
    return {.name = name.data(),
            .major = static_cast<int>(ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)),
            .minor = static_cast<int>(ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)),
            .multiprocessors = ask(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            .memory_bytes = memory_bytes,
            .l2_bytes = ask(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
            .threads_an_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
            .blocks_an_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
            .registers_an_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
            .shared_an_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
            .shared_reserved = ask(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
            .ordinal = ordinal,
            .driver_version = driver_version,
            .watchdog_seconds = ask(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0 ? shortest_watchdog : 0,
            .shares_managed_memory = ask(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0,
            .reads_host_memory = ask(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0};
}

/// Only once the driver has started.
std::vector<Device> all_devices() {
    int version = 0;
    int count = 0;
    driver().cuDriverGetVersion(&version);
    driver().cuDeviceGetCount(&count);
    std::vector<Device> devices;
    devices.reserve(count);
    for (int ordinal = 0; ordinal < count; ++ordinal) devices.push_back(describe_device(ordinal, version));
    return devices;
}

}  // namespace

std::string Device::driver_supports() const {
    return fmt::format("{}.{}", driver_version / 1000, driver_version % 1000 / 10);
}

bool Device::runs_runtime() const {
    return driver_version / 1000 >= CUDART_VERSION / 1000;
}

Device best_of(std::vector<Device> devices) {
    if (devices.empty())
        return lacking({}, tr("CUDA finds no GPU"),
                       tr("Check that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES does not hide it."));
    const auto best = std::ranges::find_if(devices, is_new_enough);
    // The card comes first, since a new driver would not help it.
    if (best == devices.end()) {
        const Device& old = devices.front();
        return lacking(
            old, tr("the GPU has compute capability {}.{}", old.major, old.minor),
            tr("The {} is too old for CUDA 13's compiler, with any driver. That needs 7.5 or later: a GeForce "
               "GTX 16 or RTX card, or newer.",
               old.name));
    }
    if (best->driver_version < oldest_driver)
        return lacking(*best, tr("the NVIDIA driver stops at CUDA {}", best->driver_supports()),
                       tr("Update to driver 535 or later."));
    return *best;
}

Device find_device() {
    if (driver().cuInit == nullptr)
        return lacking({}, tr("no NVIDIA driver is installed"),
                       tr("If this machine has an NVIDIA GPU, install driver 535 or later."));
    const CUresult started = driver().cuInit(0);
    Device device = best_of(started == CUDA_SUCCESS ? all_devices() : std::vector<Device>());
    driver().cuDriverGetVersion(&device.driver_version);
    if (started != CUDA_SUCCESS && started != CUDA_ERROR_NO_DEVICE) return failing(device, started);
    if (!device.usable()) return device;
    if (!driver().missing().empty()) return failing(device, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);

    CUresult result = choose_device(device.ordinal);
    size_t total = 0;
    if (result == CUDA_SUCCESS) result = driver().cuMemGetInfo(&device.free_bytes, &total);
    return result == CUDA_SUCCESS ? device : failing(device, result);
}

std::string ptx_for(const Device& device, std::string ptx) {
    // A driver refuses PTX of a later version than its own, even if it knows every instruction. CUDA 12.2 reads
    // PTX 8.2, and CUDA 13.0 reads 9.0.
    constexpr std::string_view directive = "\n.version ";
    const int major = device.driver_version / 1000 - 4;
    const int minor = major == 8 ? 2 : device.driver_version % 1000 / 10;
    const size_t found = ptx.find(directive);
    if (found == std::string::npos) return ptx;
    const size_t start = found + directive.size();
    const size_t end = std::min(ptx.find('\n', start), ptx.size());
    std::pair<int, int> written;
    const char* const dot = std::from_chars(ptx.data() + start, ptx.data() + end, written.first).ptr;
    std::from_chars(dot + 1, ptx.data() + end, written.second);
    if (written > std::pair(major, minor)) ptx.replace(start, end - start, fmt::format("{}.{}", major, minor));
    // This hint came with PTX 8.3. It becomes a comment.
    constexpr std::string_view hint = ".pragma \"used_bytes_mask";
    for (size_t at = ptx.find(hint); major == 8 && at != std::string::npos; at = ptx.find(hint, at))
        ptx.replace(at, 2, "//");
    return ptx;
}

std::vector<std::string> device_names() {
    std::vector<std::string> names;
    if (driver().cuInit == nullptr || driver().cuInit(0) != CUDA_SUCCESS) return names;
    for (const Device& device : all_devices()) names.push_back(device.name);
    return names;
}

bool is_context_lost() {
    return driver().cuCtxSynchronize() != CUDA_SUCCESS;
}

Occupancy occupancy_of(const Device& device, u32 block_threads, u32 registers, u64 shared_bytes,
                       u64 most_shared_bytes) {
    cudaOccDeviceProp properties;
    properties.computeMajor = device.major;
    properties.computeMinor = device.minor;
    properties.maxThreadsPerBlock = max_block_threads;
    properties.maxThreadsPerMultiprocessor = static_cast<int>(device.threads_an_sm);
    properties.regsPerBlock = properties.regsPerMultiprocessor = static_cast<int>(device.registers_an_sm);
    properties.warpSize = warp_size;
    properties.sharedMemPerBlock = default_shared_limit;
    properties.sharedMemPerMultiprocessor = device.shared_an_sm;
    properties.numSms = static_cast<int>(device.multiprocessors);
    properties.sharedMemPerBlockOptin = device.shared_an_sm - device.shared_reserved;
    properties.reservedSharedMemPerBlock = device.shared_reserved;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = properties.maxThreadsPerBlock;
    kernel.numRegs = static_cast<int>(registers);
    kernel.numBlockBarriers = 1;
    if (most_shared_bytes > default_shared_limit) {
        kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
        kernel.maxDynamicSharedSizeBytes = most_shared_bytes;
    }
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
