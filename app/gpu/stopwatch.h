#pragma once

#include "gpu/runner.h"
#include "model/timing.h"

namespace warplens::gpu {

/// Times untouched, unguarded PTX with CUDA events. Call it only after a clean rehearsal of the same job.
GpuTimes time_kernel(const std::string& ptx, const std::string& symbol, const Job& job, const Rehearsal& rehearsal,
                     const std::stop_token& stop);

}  // namespace warplens::gpu
