#pragma once

#include "model/code/flow.h"

namespace warplens::model {

/// What ptxas can tell of a PTX register without running anything.
struct RegisterFacts {
    std::vector<const ptx::Instruction*> writers;
    std::vector<const ptx::Instruction*> readers;
    bool varies = false;   ///< It may differ between the lanes of a warp.
    bool is_data = false;  ///< It comes from a value in memory, other than a parameter.
    u32 zero_bits = 64;    ///< So many of its lowest bits are always 0.

    /// Null unless there is exactly one.
    [[nodiscard]] const ptx::Instruction* writer() const { return writers.size() == 1 ? writers[0] : nullptr; }
};

/// By register. The result points into `flow`.
std::vector<RegisterFacts> register_facts(const Flow& flow, size_t registers);

/// The registers that an instruction reads, its guard among them.
std::vector<u32> inputs_of(const ptx::Instruction& instruction);

}  // namespace warplens::model
