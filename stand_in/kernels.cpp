// Kernels: the calls that nvcc writes into a program to register and launch them, and questions about them.
#include <string_view>

#include "channel.h"

using namespace warplens::stand_in;

namespace {

/// What stands between <<< and >>>, and where.
struct Configuration {
    dim3 grid;
    dim3 block;
    size_t shared_bytes;
    cudaStream_t stream;
    protocol::Frames frames;
};

/// A stack, since working out one launch's arguments may make another launch.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): dim3's constructor cannot throw, but does not say so.
thread_local std::array<Configuration, 16> configurations;
thread_local size_t pushed = 0;
/// From the pop until the launch that follows it at once.
thread_local bool is_popped = false;

cudaError_t launch(const void* kernel, void** arguments, const Configuration& with) {
    is_popped = false;
    return call("cudaLaunchKernel",
                protocol::Launch{kernel,
                                 {with.grid.x, with.grid.y, with.grid.z},
                                 {with.block.x, with.block.y, with.block.z},
                                 with.shared_bytes,
                                 with.stream,
                                 arguments},
                with.frames);
}

/// The PTX in what nvcc has embedded, which is not compressed.
std::string_view ptx_in(const void* wrapper) {
    struct Header {
        std::uint32_t magic;
        std::uint16_t version;
        std::uint16_t header_bytes;
        std::uint64_t body_bytes;
    };
    struct Wrapper {
        std::uint64_t magic_and_version;
        const Header* header;
    };
    const Header* header = static_cast<const Wrapper*>(wrapper)->header;
    const std::string_view all(reinterpret_cast<const char*>(header), header->header_bytes + header->body_bytes);
    const size_t start = all.find("\n.version");
    return start == std::string_view::npos ? std::string_view() : all.substr(start, all.find('\0', start) - start);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
    const std::string_view ptx = ptx_in(wrapper);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
    call("", protocol::RegisterModule{wrapper, {ptx.data(), ptx.size()}});
    return static_cast<void**>(wrapper);
}
void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}
char __cudaInitModule(void** /*module*/) {
    return 1;
}

// nvcc passes more arguments to these three, which are not needed.
void __cudaRegisterFunction(void** module, const char* host_function, char* /*device_function*/, const char* symbol) {
    call("", protocol::RegisterSymbol{module, host_function, {symbol, std::strlen(symbol)}, false});
}
void __cudaRegisterVar(void** module, char* host_variable, char* /*device_variable*/, const char* symbol) {
    call("", protocol::RegisterSymbol{module, host_variable, {symbol, std::strlen(symbol)}, false});
}
void __cudaRegisterManagedVar(void** module, void** pointer, char* /*device_variable*/, const char* symbol) {
    call("", protocol::RegisterSymbol{module, pointer, {symbol, std::strlen(symbol)}, true}).into(pointer);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    configurations.at(pushed++) = {grid, block, shared_bytes, stream, frames_here()};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, void* stream) {
    if (pushed == 0) return fail("cudaLaunchKernel", cudaErrorMissingConfiguration);
    const Configuration& latest = configurations[--pushed];
    is_popped = true;
    *grid = latest.grid;
    *block = latest.block;
    *shared_bytes = latest.shared_bytes;
    *static_cast<cudaStream_t*>(stream) = latest.stream;
    return cudaSuccess;
}

#if CUDART_VERSION >= 12010
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* host_function) {
    *kernel = static_cast<cudaKernel_t>(const_cast<void*>(host_function));
    return cudaSuccess;
}

/// Follows the pop at once, so the configuration is still there.
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 /*grid*/, dim3 /*block*/, void** arguments) {
    return launch(kernel, arguments, configurations[pushed]);
}
#endif

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
    // CUDA 12 has no __cudaLaunchKernel, and comes here from <<< >>> too.
    if (is_popped) return launch(kernel, arguments, configurations[pushed]);
    return launch(kernel, arguments, {grid, block, shared_bytes, stream, frames_here()});
}

/// Launch attributes are for features that newer GPUs have than the one that the program is compiled for.
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* with, const void* kernel, void** arguments) {
    for (unsigned index = 0; index < with->numAttrs; ++index) {
        const cudaLaunchAttributeID id = with->attrs[index].id;
        if (id == cudaLaunchAttributeCooperative || id == cudaLaunchAttributeClusterDimension)
            return call(__func__, protocol::Refuse{});
    }
    return cudaLaunchKernel(kernel, with->gridDim, with->blockDim, arguments, with->dynamicSmemBytes, with->stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
    protocol::KernelAttributes facts{};
    const Reply reply = call(__func__, protocol::KernelFacts{kernel, {&facts, sizeof facts}});
    *attributes = {};
    attributes->sharedSizeBytes = facts.static_shared_bytes;
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(facts.most_shared_bytes - facts.static_shared_bytes);
    attributes->localSizeBytes = facts.local_bytes;
    attributes->maxThreadsPerBlock = static_cast<int>(facts.most_threads);
    attributes->numRegs = static_cast<int>(facts.registers);
    attributes->ptxVersion = attributes->binaryVersion = 75;
    return reply;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
    return attribute == cudaFuncAttributeMaxDynamicSharedMemorySize
               ? call(__func__, protocol::AllowShared{kernel, value}).error
               : succeed(__func__);
}
cudaError_t cudaFuncSetCacheConfig(const void* /*kernel*/, cudaFuncCache /*preference*/) {
    return succeed(__func__);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t shared_bytes) {
    return call(__func__, protocol::Occupancy{kernel, threads, shared_bytes}).into(blocks);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   size_t shared_bytes, unsigned /*flags*/) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
