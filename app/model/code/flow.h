#pragma once

#include "compiler/ptx/kernel.h"

namespace warplens::model {

constexpr u32 no_index = ~0U;

/// Instructions with no label or branch between them.
struct BasicBlock {
    std::vector<ptx::Instruction> code;
    std::optional<ptx::Instruction> branch;  ///< With a guard, to `taken`.
    u32 taken = no_index;
    u32 next = no_index;  ///< Where the other lanes go; none where they exit.
    bool stays_rolled = false;
    std::vector<u32> predecessors;

    [[nodiscard]] std::vector<u32> successors() const;
};

struct Loop {
    u32 header = 0;
    std::set<u32> blocks;
};

/// A kernel's control flow. Blocks lie before those that they lead to, and a loop's before those that follow the loop.
/// The emulator runs the lanes that are furthest behind, so in that order a warp joins up again where a GPU's would.
struct Flow {
    std::vector<BasicBlock> blocks;
    std::vector<Loop> loops;
};

Flow flow_of(const ptx::Kernel& kernel);

/// Blocks that ptxas turns into code with no branch. It does so with a short `if`, whose instructions every warp then
/// issues under a predicate, and whose loads can overlap their neighbours'.
struct Stretch {
    struct Part {
        u32 block = 0;
        std::optional<u32> predicate;  ///< The register that decides whether it takes effect.
    };

    std::vector<Part> parts;
    u32 last = 0;                 ///< The block whose branch, if it has one, is the stretch's.
    std::vector<u32> successors;  ///< Blocks.
};

std::vector<Stretch> stretches_of(const Flow& flow);

}  // namespace warplens::model
