#pragma once

#include "program/runtime/host.h"

namespace warplens {

/// What a launch did.
struct LaunchOutcome {
    LaunchConfig config;
    std::shared_ptr<const RecordedLaunch> inputs;
    std::vector<SharedFootprint> footprints;
    std::string output;
    std::string assertions;  ///< What its failed assertions print.
    u64 accessed_bytes = 0;
    bool is_sound = false;  ///< Some of its blocks were checked, and it may run on a GPU with no guards.
    /// It leaves nothing that the checks follow from array to array: no NaN, and no result of unset data or an overrun.
    bool is_plain = false;
    CudaCode fault = CudaCode::success;
    std::optional<std::vector<u32>> sample;
};

}  // namespace warplens
