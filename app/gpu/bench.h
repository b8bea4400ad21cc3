#pragma once

#include "gpu/runner.h"

namespace warplens::gpu {

/// An untouched kernel with its buffers on the device. It serves many launches of that kernel, and uploads only what
/// changes.
class Bench {
public:
    Bench(const std::string& ptx, const std::string& symbol, cudaStream_t stream)
        : kernel_(ptx, symbol), stream_(stream) {}

    [[nodiscard]] const cudaFuncAttributes& attributes() const { return kernel_.attributes(); }

    /// The job must outlive the calls that follow.
    void set_job(const Job& job);
    /// Runs the job under guards. False when it faults, and must then not be launched.
    bool rehearse(Runner& runner, const std::shared_ptr<const ptx::Kernel>& kernel, const std::stop_token& stop);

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
        DeviceMemory pristine;
        DeviceMemory memory;
        void* on_device = nullptr;
        u64 bytes = 0;
    };

    void reset(const Buffer& buffer) const;

    LoadedKernel kernel_;
    cudaStream_t stream_;
    const Job* job_ = nullptr;
    std::vector<Buffer> buffers_;
    std::vector<Bytes> on_host_;
    std::vector<Bytes> arguments_;
    Rehearsal rehearsal_;
};

}  // namespace warplens::gpu
