#pragma once

#include "backends/backend.h"
#include "core/run_result.h"
#include "core/trace.h"

namespace warplens::emulator {

/// Runs PTX on the CPU, 32 lanes at a time.
class EmulatorBackend final : public Backend {
public:
    AccessMaps run(const BoundLaunch& bound, const RunControl& control) override;
};

/// What only the emulator can do. Each throws Cancelled when asked to stop.

constexpr u64 all_blocks = ~u64{0};

/// Runs with every check watching. Throws InputError for a launch over the emulator's limit.
/// With `most_blocks` below the launch's, it runs a sample: the first blocks, and the last.
RunResult check(const LaunchPtr& launch, const RunControl& control = {}, u64 most_blocks = all_blocks);

/// Only what the launch leaves in one of its buffers.
Bytes final_values(const BoundLaunch& bound, size_t buffer, const std::stop_token& stop);

/// Runs the blocks in order for one observer.
void observe(const BoundLaunch& bound, Observer& observer, const std::stop_token& stop);

/// One block in full detail. `after_earlier_blocks` runs those first, for a block that reads what they wrote.
Trace replay(const BoundLaunch& bound, u32 block, bool after_earlier_blocks, const std::stop_token& stop = {});

/// Whether the launch is within the emulator's limit on threads.
bool fits(const BoundLaunch& bound);

/// Throws InputError if the kernel has an instruction that the emulator lacks.
void require_known_instructions(const BoundLaunch& bound);

}  // namespace warplens::emulator
