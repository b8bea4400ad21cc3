#pragma once

#include "model/code/registers.h"
#include "model/gpu.h"

namespace warplens::model {

bool is_floating(const ptx::Instruction& instruction);

/// The machine instructions that ptxas makes of one PTX instruction, by their units.
struct Recipe {
    std::vector<Unit> chain;   ///< Each waits for the one before. Empty for an instruction that costs nothing.
    std::vector<Unit> beside;  ///< These only take their units' time.
};

/// Not for an access to memory. `has_fixed_divisor` says that a division's reciprocal is worked out before its loop.
Recipe recipe_for(const ptx::Instruction& instruction, const std::vector<RegisterFacts>& facts, bool has_fixed_divisor);

/// The operations in each lane, as a programmer would count them: all on floats, and those on integers from memory.
u32 operations_of(const ptx::Instruction& instruction, const std::vector<RegisterFacts>& facts);

}  // namespace warplens::model
