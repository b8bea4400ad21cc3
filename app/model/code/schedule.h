#pragma once

#include "model/code/machine_code.h"

namespace warplens::model {

/// A step, and what else decides how early it may come.
struct Task {
    Step step;
    const ptx::Instruction* access = nullptr;
    u32 pointer = 0;       ///< The slot of an access's address.
    bool is_last = false;  ///< It ends the passage.
};

/// A warp issues in order, so ptxas moves loads up, and independent work between dependent instructions. This does the
/// same, as far as `spare_registers` can hold the results. Task n writes the slot `first_slot + n`.
std::vector<Step> schedule(const std::vector<Task>& tasks, u32 first_slot, int spare_registers, const Gpu& gpu);

}  // namespace warplens::model
