#pragma once

#include "compiler/ptx/kernel.h"
#include "launch/bound_launch.h"
#include "launch/observer.h"

namespace warplens::gpu {

constexpr const char* guarded_symbol = "warplens_kernel";

/// A line at which the guards count bad accesses of one size, or threads that stop for one cause.
struct Site {
    int line = 0;
    u32 bytes = 0;
    std::optional<StopCause> stop;
    bool operator==(const Site&) const = default;
};

/// The PTX of kernels/support.
struct SupportCode {
    std::string guards;
    std::string totals;
};

/// Compiled at its first use.
const SupportCode& support_code();

struct GuardedPtx {
    std::string text;
    std::vector<Site> sites;
};

/// The kernel with every access checked and recorded, every loop counted, and barriers that cannot hang. It takes a
/// GuardTable* after its own parameters, and all of its shared memory as dynamic. `guards` is the PTX of guards.cu.
GuardedPtx guard(const ptx::Kernel& kernel, const BoundLaunch& bound, const std::string& guards);

}  // namespace warplens::gpu
