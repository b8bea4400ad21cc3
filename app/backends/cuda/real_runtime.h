#pragma once

#include <span>

#include "compiler/kernel_cache.h"
#include "core/device_memory.h"

namespace warplens::gpu {

/// CUDA's runtime calls as a host program makes them: on the default stream, with its kernel unguarded, and with errors
/// returned and not thrown. Use it only inside Launcher::with_gpu.
class RealRuntime {
public:
    /// The name of a cudaError_t; empty for success.
    using Status = std::string;

    /// With so many events for `mark`. Throws GpuError, as do `allocate`, `read` and the functions for marks.
    RealRuntime(const CompiledKernel& kernel, size_t marks);
    /// Waits for the device, and frees what the program has not.
    ~RealRuntime();

    void* allocate(MemoryKind kind, u64 bytes);
    Status release(void* pointer);
    static Status copy(void* to, const void* from, u64 bytes, bool to_device, bool is_async);
    /// As with <<< >>>, any error waits for `last_error`.
    void launch(const LaunchConfig& launch, std::span<void*> arguments) const;
    static Status synchronise();
    static Status last_error();

    /// Looks into memory of any kind, after waiting for the device.
    static void read(void* to, const void* from, u64 bytes);

    /// Notes when the device gets to this point of the stream.
    void mark(size_t index) const;
    [[nodiscard]] double seconds_between(size_t earlier, size_t later) const;

private:
    struct Handles;

    std::unique_ptr<Handles> handles_;
    std::map<void*, MemoryKind> allocations_;
};

}  // namespace warplens::gpu
