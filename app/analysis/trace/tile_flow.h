#pragma once

#include "analysis/trace/block_state.h"

namespace warplens {

/// The stages of a tiled kernel, in the order that they run.
enum class Phase : u8 { centre, halo, barrier, sum, store };

/// One lane's access, sorted into a phase.
struct Move {
    Phase phase = Phase::centre;
    size_t step = 0;
    ThreadId thread = 0;
    i64 column = 0;             ///< The global index that its cell stands under.
    std::optional<i64> source;  ///< For a load, the global element that the value came from.
    bool in_tile = false;
    bool is_fault = false;  ///< Out of bounds, or a read of a tile cell that was not loaded yet.
};

/// A block's trace seen as data flowing from global memory through a shared tile to the output.
struct TileFlow {
    u32 tile = 0;         ///< The shared region, or 0 when the block uses none.
    i64 tile_column = 0;  ///< The global index that tile[0] stands under.
    i64 first_own = 0;    ///< The block's own elements, from its threads' position variable.
    i64 last_own = -1;
    std::vector<Move> moves;
    std::optional<size_t> barrier_step;
    std::set<ThreadId> misled;  ///< The threads whose sums took in a faulty read.
};

TileFlow tile_flow(const BoundLaunch& bound, const Trace& trace);

}  // namespace warplens
