#pragma once

#include <vector>

#include "launch/block_runs.h"

/// Which of a long row of things get a box of their own, and which are folded away between those.
namespace warplens::ui {

/// One thing, or a fold of several.
struct Stretch {
    u32 first = 0;
    u32 count = 1;

    [[nodiscard]] bool is_fold() const { return count > 1; }
    bool operator==(const Stretch&) const = default;
};

constexpr float fold_size = 1.4F;  ///< The least room that a fold takes, in boxes.

/// All of `count` things in the room of so many boxes. Those that are `wanted` get a box, the earlier ones first.
std::vector<Stretch> folded(u32 count, const std::vector<u32>& wanted, float room);

/// The blocks worth a box, the most important first: the ends, `centre`, those with faults, those that are unlike the
/// block before them, and then the neighbours of the ends and of `centre`.
std::vector<u32> telling_blocks(u32 count, u32 centre, const std::vector<BlockRun>& runs);

/// Folds a row around `centre`. That moves to `chosen` only when the chosen one would otherwise have no box, so that
/// boxes stay where they are under the pointer.
std::vector<Stretch> fold_around(u32& centre, std::optional<u32> chosen, u32 count, const std::vector<BlockRun>& runs,
                                 float room);

}  // namespace warplens::ui
