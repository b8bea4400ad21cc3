#pragma once

#include <set>

#include "launch/bound_launch.h"
#include "launch/trace/lineage.h"

namespace warplens {

/// How one block takes its inputs through shared memory, in rounds of loading tiles and using them.
struct Tiling {
    struct Load {
        ValueId stored = no_value;  ///< In the tile.
        ValueId source = no_value;  ///< The input; none where the tile is padded.
        u32 uses = 0;
    };
    struct Round {
        std::vector<Load> loads;
        bool waits_after_load = false;  ///< At a barrier.
        bool waits_after_use = false;
        bool multiplies = false;      ///< It multiplies two cells of its tiles.
        size_t first_use = SIZE_MAX;  ///< A step of the trace.
    };

    std::vector<Round> rounds;
    /// By value, what it comes from through steps that have only one source, such as a conversion or a scaling.
    std::vector<ValueId> origins;
    std::map<ValueId, size_t> round_of;  ///< By Load::stored.
    std::vector<u32> inputs;             ///< The regions that the tiles come from.
    std::map<u32, i64> tile_lengths;     ///< By shared region: the cells up to the last that is loaded.
    std::vector<ValueId> stores;         ///< To global memory.
    /// By region, the length of a row: as declared, or for a flat array as the block's accesses show it.
    std::map<u32, i64> columns;
};

Tiling tiling_of(const BoundLaunch& bound, const Lineage& lineage);

/// One addition on the way to an output.
struct Addition {
    size_t round = 0;
    std::vector<ValueId> factors;  ///< One or two. None where two partial sums are joined.
    std::vector<ValueId> cells;    ///< The loads, as Load::stored, that those come from.
    ValueId total = no_value;      ///< The sum after it.
};

/// The additions that made the value `output`, in order. Empty if none of them takes a cell of a tile.
std::vector<Addition> additions_of(const Lineage& lineage, const Tiling& tiling, ValueId output);

}  // namespace warplens
