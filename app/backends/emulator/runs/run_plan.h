#pragma once

#include "backends/backend.h"
#include "launch/run_result.h"

namespace warplens::emulator {

enum class Checks : u8 {
    none,
    prechecks,  ///< They can only vouch for a launch that is plainly in order, but cost little. They need maps.
    exact,      ///< They keep the history of each element, and explain what they find.
};

/// What a run is for, and which shortcuts it may take. No shortcut changes a result.
struct RunPlan {
    Checks checks = Checks::none;
    bool makes_maps = true;  ///< The records of who wrote and read each element.
    bool is_drawn = true;    ///< See MapBuilder.
                             /// Only these blocks, in rising order, get the checks.
    std::optional<std::vector<u32>> sample;
    bool runs_only_sample = false;  ///< On one core.
    /// The run throws OverBudget if blocks like the first would make more requests than this.
    std::optional<u64> budget;

    bool uses_cores = true;
    bool shares_inputs = true;
    std::optional<u64> blocks;  ///< How many run, where a loop is known to stop the launch.
};

/// Tries the plan, and again with fewer shortcuts for as long as one does not suit the launch. The result is always
/// that of the blocks run one after another. Its report lacks the findings that the maps show.
RunResult run_plan(const BoundLaunch& bound, RunPlan plan, const RunControl& control);

}  // namespace warplens::emulator
