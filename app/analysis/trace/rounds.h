#pragma once

#include "analysis/trace/trace_access.h"

namespace warplens {

/// What a block stored in a shared array between two barriers.
struct Round {
    struct Store {
        ThreadId writer = 0;
        std::string value;
    };

    std::map<i64, Store> stores;             ///< By cell.
    std::vector<std::pair<i64, i64>> links;  ///< From a cell that a thread read, to the one that it then stored.
};

/// A block's work on one shared array, as a reduction does it.
struct Rounds {
    std::vector<Round> rounds;  ///< One more than the block has barriers.
    Message result;             ///< The global element that it wrote last.
};

/// Rounds beyond the first `steps` steps are there, and empty.
Rounds rounds_of(const BoundLaunch& bound, const Trace& trace, size_t steps, u32 array);

}  // namespace warplens
