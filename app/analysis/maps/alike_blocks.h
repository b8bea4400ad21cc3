#pragma once

#include <span>

#include "launch/run_result.h"

namespace warplens {

/// A run of one block, from its threads' records. Of faults it knows only accesses out of bounds.
BlockRun run_of(u32 block, std::span<const ThreadRecord> threads);

/// For CheckReport::block_runs. The result must be checked, and have its maps on the host.
std::vector<BlockRun> alike_blocks(const RunResult& result);

}  // namespace warplens
