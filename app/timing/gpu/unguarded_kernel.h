#pragma once

#include "backends/cuda/cuda_backend.h"

namespace warplens::gpu {

/// A kernel as written, with its buffers on the device. It serves many launches, and uploads only what changes.
class UnguardedKernel {
public:
    UnguardedKernel(const Device& device, const std::string& ptx, const std::string& symbol, cudaStream_t stream)
        : kernel_(device, ptx, symbol), stream_(stream) {}

    [[nodiscard]] const KernelAttributes& attributes() const { return kernel_.attributes(); }

    /// The launch must outlive the calls that follow.
    void set_launch(const BoundLaunch& bound);
    /// Runs the launch under guards. Unless that is clean, it must not be launched.
    const GuardedTrial& try_guarded(CudaBackend& backend, const std::stop_token& stop);

    /// Puts back what a run has changed and the next will read: on its own output, a kernel might stray.
    void restore() const;
    void launch();
    void copy_in() const;
    void copy_out();
    /// Runs once from fresh buffers, and returns them all. Those that the kernel does not write are empty.
    const std::vector<Bytes>& results();

    [[nodiscard]] u64 bytes_in() const;
    [[nodiscard]] u64 bytes_moved() const;
    [[nodiscard]] u64 bytes_out() const;

private:
    struct Buffer {
        SharedBytes contents;
        CudaBuffer pristine;
        CudaBuffer memory;
        void* on_device = nullptr;
        u64 bytes = 0;
    };

    void reset(const Buffer& buffer) const;

    LoadedKernel kernel_;
    cudaStream_t stream_;
    const BoundLaunch* bound_ = nullptr;
    std::vector<Buffer> buffers_;
    std::vector<Bytes> on_host_;
    std::vector<Bytes> arguments_;
    GuardedTrial trial_;
};

}  // namespace warplens::gpu
