#pragma once

#include "backends/cuda/cuda.h"
#include "backends/cuda/device_maps.h"
#include "backends/cuda/guarded_ptx.h"
#include "compiler/kernel_cache.h"
#include "support/guard_table.h"

namespace warplens::gpu {

/// What a guarded run without maps found.
struct GuardedTrial {
    bool clean = false;
    double seconds = 0;
    std::vector<u64> bytes_read;  ///< By buffer, counting every access, up to about its size.
    std::vector<u64> bytes_written;
};

/// How the guards see a region that has no place in global memory yet.
GuardRegion guard_region(const Region& region);

/// Runs guarded kernels. It keeps loaded code and device memory between launches, and serves one thread at a time.
class CudaBackend final : public Backend {
public:
    explicit CudaBackend(const Device& device);

    /// The maps go into the control's target if there is one and it is willing. With no target they come back.
    AccessMaps run(const BoundLaunch& bound, const RunControl& control) override;

    /// Runs without maps, on the caller's memory: one device pointer for each of the launch's buffers.
    GuardedTrial try_guarded(const BoundLaunch& bound, const std::vector<void*>& buffers, const std::stop_token& stop);

private:
    struct Loaded {
        KernelPtr kernel;
        std::vector<u32> position;
        std::vector<Site> sites;
        LoadedKernel code;
    };
    /// A buffer's initial contents, kept on the device so that dragging a slider uploads nothing.
    struct Input {
        SharedBytes contents;
        CudaBuffer copy;
    };

    const Loaded& load(const BoundLaunch& bound);
    /// A set that no result holds any longer.
    std::shared_ptr<DeviceMaps> free_maps();
    void fill_buffers(const BoundLaunch& bound, const std::vector<void*>& map_memory);
    std::vector<GuardRegion> place_regions(const BoundLaunch& bound, const std::vector<void*>& map_memory,
                                           bool with_maps);
    AccessMaps launch(const Loaded& loaded, const BoundLaunch& bound, std::vector<GuardRegion>& regions,
                      void* thread_map, const std::stop_token& stop);
    void launch_in_parts(const LoadedKernel& kernel, const LaunchConfig& launch, std::span<void*> arguments,
                         GuardTable* table, const std::stop_token& stop);
    void wait(GuardTable* table, const std::stop_token& stop);
    std::vector<BufferTotals> add_up(const BoundLaunch& bound, const std::vector<void*>& map_memory);

    Device device_;
    Stream stream_ = make_stream();
    Stream abort_stream_ = make_stream();
    LoadedKernel add_up_;
    std::list<Loaded> loaded_;  ///< The most recently used first.
    std::vector<Input> inputs_;
    std::shared_ptr<Staging> staging_ = std::make_shared<Staging>();
    std::vector<std::shared_ptr<DeviceMaps>> map_sets_;
    CudaBuffer variables_;
    CudaBuffer regions_;
    CudaBuffer tallies_;
    CudaBuffer table_;
    CudaBuffer totals_;
};

}  // namespace warplens::gpu
