#pragma once

#include "analysis/trace/trace_access.h"

namespace warplens {

/// The global elements that a block reads and writes, in a kernel with one input and one output.
struct BlockFootprint {
    u32 input = 0;  ///< The region that it reads.
    std::set<i64> read;
    std::map<i64, ThreadId> written;
    u64 global_reads = 0;
    std::set<i64> window;       ///< The input elements that reach one chosen thread, directly or through a tile.
    std::set<ThreadId> misled;  ///< Threads that read a cell of the tile before it was loaded.
};

/// After the first `steps` steps, with the window of `thread`.
BlockFootprint footprint_of(const BoundLaunch& bound, const Trace& trace, size_t steps, std::optional<ThreadId> thread);

/// The elements of one region that a thread reads and writes, in order.
struct ElementLists {
    std::vector<i64> read;
    std::vector<i64> written;
};

/// Over the whole trace, by region.
std::map<u32, ElementLists> elements_of_thread(const BoundLaunch& bound, const Trace& trace, ThreadId thread);

/// Into how many separate runs of memory the elements fall that the block writes in a region.
size_t runs_written(const BoundLaunch& bound, const Trace& trace, u32 region);

}  // namespace warplens
