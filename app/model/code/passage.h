#pragma once

#include "model/code/machine_code.h"
#include "model/code/registers.h"

namespace warplens::model {

/// What every passage of a kernel is made from.
struct KernelFacts {
    const ptx::Kernel& kernel;
    const Flow& flow;
    const Gpu& gpu;
    RegisterUse use;
    std::vector<RegisterFacts> of_register;
    std::vector<bool> outlives_stretch;  ///< By register.
    std::map<const ptx::Instruction*, Site> sites;
    /// A load that has become part of a wider one, and that one.
    std::map<const ptx::Instruction*, const ptx::Instruction*> merged_into;
};

/// The instructions of a stretch in order, each with the register that predicates it.
std::vector<std::pair<const ptx::Instruction*, std::optional<u32>>> instructions_of(const Stretch& stretch,
                                                                                    const Flow& flow);

/// Adds the sites of a stretch, and merges its loads of neighbouring words of shared memory.
void add_sites(const Stretch& stretch, KernelFacts& facts);

/// The machine code for so many rounds of a stretch. `loop` is the innermost around it, and may be null.
Passage passage_for(const Stretch& stretch, const Loop* loop, u32 rounds, const KernelFacts& facts);

}  // namespace warplens::model
