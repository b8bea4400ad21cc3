#pragma once

#include "launch/run_result.h"

namespace warplens {

/// Where the wrong elements of a buffer lie, or which threads write them. Empty if they are scattered.
Message place_of_wrong(const RunResult& result, size_t buffer, const std::vector<u64>& wrong);

/// What the wrong elements of a buffer have in common, in whole sentences. Empty if the run shows nothing.
/// `wrong` is in rising order, and has at least one.
Message pattern_of_wrong(const RunResult& result, size_t buffer, const std::vector<u64>& wrong, const Bytes& expected);

}  // namespace warplens
