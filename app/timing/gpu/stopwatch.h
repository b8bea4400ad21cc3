#pragma once

#include "backends/cuda/cuda.h"
#include "timing/measurement.h"

namespace warplens::gpu {

/// Times work on one stream with CUDA events.
class Stopwatch {
public:
    using Work = std::function<void()>;

    /// `ptx` is that of kernels/support/stopwatch.cu.
    Stopwatch(const std::string& ptx, const Device& device);

    [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

    /// Work that runs on the device alone, less what launching and the events add. `prepare` comes before each run.
    Measurement on_device(const Work& work, CacheState cache, const std::stop_token& stop, const Work& prepare = {});
    /// Work that the host takes part in, such as a copy from pageable memory.
    Measurement with_host(const Work& work, const std::stop_token& stop);
    /// What a host timer shows when nothing waits for the work.
    Measurement unsynchronised(const Work& work, const std::stop_token& stop, const Work& prepare);
    Measurement empty_launch_call() {
        return unsynchronised([&] { nothing_.launch({}, {}, stream()); }, {}, [] {});
    }

    Measurement host_copy(u64 bytes, bool to_host, bool is_pinned, const std::stop_token& stop);
    /// A device-to-device copy of `bytes` bytes, counting reads and writes.
    Measurement device_copy(u64 bytes, const std::stop_token& stop);

private:
    double between_events(const Work& work);
    void hold(u64 microseconds);
    void evict();

    Stream stream_ = make_stream();
    Event start_ = make_event();
    Event end_ = make_event();
    LoadedKernel hold_;
    LoadedKernel nothing_;
    LoadedKernel evict_;
    u64 eviction_bytes_;
    CudaBuffer zeros_;
    double overhead_ = 0;
};

}  // namespace warplens::gpu
