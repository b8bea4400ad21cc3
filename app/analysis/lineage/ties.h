#pragma once

#include <set>

#include "launch/bound_launch.h"
#include "launch/trace/lineage.h"

namespace warplens {

/// The elements that one element's value came from; or for an input, those that it reaches.
struct Ties {
    bool is_reach = false;
    std::map<u32, std::set<i64>> elements;  ///< By region, shared arrays too.
    bool is_partial = false;                ///< Some block that may add to them was not followed to its end.

    /// Those in global memory.
    [[nodiscard]] u64 count(const BoundLaunch& bound) const;
    void add(const Ties& more);
};

/// The last value that the first `steps` steps write to the element; `no_value` if they write none.
ValueId last_written(const Lineage& lineage, u32 region, i64 element, size_t steps);

/// By id: whether the value is one of `ends`, or went into one.
std::vector<bool> sources_of(const Lineage& lineage, const std::vector<ValueId>& ends);

/// Within one block, and its first `steps` steps.
Ties ties_of(const BoundLaunch& bound, const Lineage& lineage, u32 region, i64 element, size_t steps);

}  // namespace warplens
