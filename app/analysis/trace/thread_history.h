#pragma once

#include "analysis/trace/block_state.h"
#include "compiler/source/source_terms.h"

namespace warplens {

/// A line of index arithmetic with one thread's numbers. The result is the variable's value in the run.
struct Formula {
    std::string name;
    std::vector<Term> terms;
    std::string result;
};

/// One line of what a thread did: an access, a decision or a wait.
struct ThreadEvent {
    int line = 0;
    Message text;
    bool is_fault = false;
    bool is_decision = false;
    size_t step = 0;
};

/// An element that a thread read or wrote.
struct ElementAccess {
    u32 region = 0;
    i64 element = 0;
    int line = 0;
    bool is_write = false;
    size_t step = 0;
    /// How the thread came to this index, as in "y * W + x = 2 * 8 + 3". Empty when the source line does not show it.
    std::string arithmetic;
};

/// What one thread did in the first so many steps of a trace.
struct ThreadHistory {
    std::vector<Formula> formulas;
    std::vector<ThreadEvent> events;
    std::vector<ElementAccess> accesses;
    std::vector<std::pair<std::string, std::string>> variables;  ///< Their latest values, in order of first assignment.
    bool abridged = false;
};

ThreadHistory history_of(const BoundLaunch& bound, const Trace& trace, ThreadId thread, size_t steps);

/// Where an element's value came from, as of `state`. Empty when another block wrote it.
Message origin_of(const BoundLaunch& bound, const Trace& trace, const BlockState& state, u32 region, i64 element,
                  bool written_elsewhere);

}  // namespace warplens
