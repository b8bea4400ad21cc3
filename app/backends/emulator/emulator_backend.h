#pragma once

#include "analysis/values/non_finite_check.h"
#include "analysis/watch/block_stop.h"
#include "backends/backend.h"
#include "launch/run_result.h"
#include "launch/trace/trace.h"

namespace warplens::emulator {

/// Runs PTX on the CPU, 32 lanes at a time.
class EmulatorBackend final : public Backend {
public:
    AccessMaps run(const BoundLaunch& bound, const RunControl& control) override;
};

/// What only the emulator can do. Each throws Cancelled when asked to stop.

/// Runs with every check watching the blocks that the control's coverage names. If those are not all, the result has no
/// records of owners.
RunResult check(const LaunchPtr& launch, const RunControl& control = {});

/// Only what the launch leaves in one of its buffers.
Bytes final_values(const BoundLaunch& bound, size_t buffer, const std::stop_token& stop);

/// The same, had floats in registers kept what rounding takes off their sums and products.
Bytes precise_values(const BoundLaunch& bound, size_t buffer, const std::stop_token& stop);

/// Runs the blocks in order for one observer.
void observe(const BoundLaunch& bound, Observer& observer, const std::stop_token& stop);

/// One block in full detail. `after_earlier_blocks` runs those first, for a block that reads what they wrote.
Trace replay(const BoundLaunch& bound, u32 block, bool after_earlier_blocks, const std::stop_token& stop = {});

/// One block, for an observer that is told of lines, tests and assignments. `after_earlier_blocks` is as for `replay`.
void run_to_stop(const BoundLaunch& bound, u32 block, bool after_earlier_blocks, StoppingObserver& observer,
                 const std::stop_token& stop);

/// Where the first value of that kind arose which the launch stores in global memory. Absent if the kernel was given
/// it, or names it as a constant. This runs the launch again.
std::optional<NonFiniteOrigin> find_origin(const BoundLaunch& bound, NonFinite kind, const std::stop_token& stop);

/// Throws InputError if the kernel has an instruction that the emulator lacks.
void require_known_instructions(const BoundLaunch& bound);

}  // namespace warplens::emulator
