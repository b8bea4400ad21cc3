#pragma once

#include "launch/bound_launch.h"
#include "launch/trace/lineage.h"

namespace warplens {

/// What moved in one block between its barriers and shuffles, as rows of cells: from the inputs down to the outputs.
struct Tree {
    /// A value where other threads can get it: in memory, or offered to a shuffle.
    struct Cell {
        ValueId value = no_value;
        size_t row = 0;
        i64 column = 0;
        std::vector<size_t> sources;  ///< Other cells. One in the same row was read in a race.
        size_t kept_until = 0;        ///< The last row in whose column it waits for a reader.
        bool is_used = false;         ///< It goes into an output.
    };
    /// The values that one array, or the registers, got at one time.
    struct Row {
        u32 region = 0;  ///< 0 for registers.
        i64 columns = 0;
        u32 round = 0;  ///< From 1, for a row that combines or moves values. 0 for one that only copies them.
        bool follows_barrier = false;
        bool is_atomic = false;
    };

    std::vector<Cell> cells;
    std::vector<Row> rows;
    u32 rounds = 0;
    u64 additions = 0;  ///< Of values that come from arrays.
    bool truncated = false;
};

Tree tree_of(const BoundLaunch& bound, const Lineage& lineage);

/// For each cell: whether it is the given one, went into it, or comes from it.
std::vector<bool> cells_tied_to(const Tree& tree, size_t cell);

}  // namespace warplens
