#pragma once

#include "program/checks/data_flow.h"

namespace warplens {

/// Finds a grid that is too small for an array which already holds values, as in an update in place. The elements
/// that it misses are not unset, so they leave no hole. That is a mistake only if no other launch sees to them.
class ShortGrids {
public:
    ShortGrids(ProgramMemory& memory, DataFlow& flow, FindingLog& log) : memory_(memory), flow_(flow), log_(log) {}

    void launched(SourceLine line, const RunResult& result, const std::vector<SharedFootprint>& footprints);
    /// Call when the program has ended by itself.
    void finish();

private:
    /// A launch that is told the array's length, and has a thread for each of its first elements only.
    struct Suspect {
        SourceLine line;
        std::optional<size_t> step;
        u64 threads = 0;
        u64 elements = 0;
        Runs written;  ///< In bytes, since a later launch may take the array as another type.
    };

    ProgramMemory& memory_;
    DataFlow& flow_;
    FindingLog& log_;
    std::map<AllocationId, Suspect> suspects_;
    std::set<AllocationId> cleared_;  ///< Other launches show that these are written in parts on purpose.
};

}  // namespace warplens
