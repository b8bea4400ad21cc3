#pragma once

#include "compiler/source/conditions.h"
#include "launch/bound_launch.h"

namespace warplens {

/// What the learner watches. It is found again by its text, on the nearest line, when the code changes.
struct Watch {
    std::string text;
    int line = 0;  ///< That a variable is declared on, or that a condition starts on.

    bool operator==(const Watch&) const = default;
};

/// A condition, by the instructions that make its comparisons. Nothing is computed again from the text.
struct CompiledCondition {
    SourceCondition::Kind kind = SourceCondition::Kind::unknown;
    std::vector<u32> instructions;  ///< Of a comparison: one for each call of its function.
    std::vector<CompiledCondition> parts;
};

/// A piece of the source that can be clicked: a variable, threadIdx.x and its kin, or a condition.
struct Watchable {
    Watch watch;
    int line = 0;
    size_t start = 0;  ///< In the source.
    size_t end = 0;
    std::optional<u32> variable;
    std::optional<CompiledCondition> condition;
    std::optional<CompiledCondition> follows;  ///< The widest condition that it is a part of.
};

struct Watchables {
    explicit Watchables(const BoundLaunch& bound);

    /// Null if the code no longer has it.
    [[nodiscard]] const Watchable* find(const Watch& watch) const;

    std::vector<Watchable> all;  ///< By their start.
    std::set<int> lines;         ///< Those that have instructions, and so can be stopped at.
};

}  // namespace warplens
