#pragma once

#include "engine/block_state.h"
#include "engine/source_terms.h"

namespace warplens {

/// A line of index arithmetic with one thread's numbers. The result is the variable's value in the run.
struct Formula {
    std::string name;
    std::vector<Term> terms;
    std::string result;
};

struct Deed {
    int line = 0;
    std::string text;
    bool is_fault = false;
    bool is_decision = false;
    size_t step = 0;
};

/// An element that a thread read or wrote.
struct Touch {
    u32 region = 0;
    i64 element = 0;
    int line = 0;
    bool is_write = false;
    size_t step = 0;
};

/// What one thread did in the first so many steps of a trace.
struct Story {
    std::vector<Formula> formulas;
    std::vector<Deed> deeds;
    std::vector<Touch> touches;
    std::vector<std::pair<std::string, std::string>> variables;  ///< Their latest values, in order of first assignment.
    bool abridged = false;
};

Story tell(const Job& job, const Trace& trace, ThreadId thread, size_t steps);

/// Where an element's value came from, as of `state`. Empty when another block wrote it.
std::string origin_of(const Job& job, const Trace& trace, const BlockState& state, u32 region, i64 element,
                      bool written_elsewhere);

}  // namespace warplens
