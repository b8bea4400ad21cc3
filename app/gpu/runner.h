#pragma once

#include <list>

#include "gpu/cuda.h"
#include "gpu/guarded_ptx.h"
#include "gpu/plane_target.h"
#include "model/result.h"
#include "support/guard_table.h"

namespace warplens::gpu {

/// What a guarded run without maps found.
struct Rehearsal {
    bool clean = false;
    std::vector<u64> bytes_read;  ///< By buffer, counting every access.
    std::vector<u64> bytes_written;
};

/// How the guards see a region that has no place in global memory yet.
GuardRegion guard_region(const Region& region);

/// Runs guarded kernels. It keeps loaded code and device memory between launches, and serves one thread at a time.
class Runner {
public:
    explicit Runner(SupportCode support);

    /// Draws into `target` if that is given and willing; otherwise the planes come back in the picture.
    Picture run(const std::shared_ptr<const ptx::Kernel>& kernel, const Job& job, PlaneTarget* target,
                const std::stop_token& stop);
    /// Runs on the caller's buffers, one device pointer for each of the job's.
    Rehearsal rehearse(const std::shared_ptr<const ptx::Kernel>& kernel, const Job& job,
                       const std::vector<void*>& buffers, const std::stop_token& stop);

private:
    struct Loaded {
        std::shared_ptr<const ptx::Kernel> kernel;
        std::vector<u32> position;
        std::vector<Site> sites;
        LoadedKernel code;
    };
    /// A buffer's initial contents, kept on the device so that dragging a slider uploads nothing.
    struct Input {
        SharedBytes contents;
        DeviceMemory copy;
    };

    const Loaded& load(const std::shared_ptr<const ptx::Kernel>& kernel, const Job& job);
    std::vector<void*> own_planes(const std::vector<u64>& sizes);
    void fill_buffers(const Job& job, const std::vector<void*>& planes);
    std::vector<GuardRegion> place_regions(const Job& job, const std::vector<void*>& planes, bool with_maps);
    Picture launch(const Loaded& loaded, const Job& job, std::vector<GuardRegion>& regions, void* thread_map,
                   const std::stop_token& stop);
    void wait(GuardTable* table, const std::stop_token& stop);
    std::vector<BufferTotals> add_up(const Job& job, const std::vector<void*>& planes);

    SupportCode support_;
    Stream stream_ = make_stream();
    Stream abort_stream_ = make_stream();
    LoadedKernel add_up_;
    std::list<Loaded> loaded_;  ///< The most recently used first.
    std::vector<Input> inputs_;
    std::vector<DeviceMemory> planes_;
    DeviceMemory variables_;
    DeviceMemory regions_;
    DeviceMemory tallies_;
    DeviceMemory table_;
    DeviceMemory totals_;
};

}  // namespace warplens::gpu
