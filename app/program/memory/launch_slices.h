#pragma once

#include "program/memory/program_memory.h"

namespace warplens {

/// A launch takes time for each byte of the arrays that it is given, used or not. So a loop of small launches, each on
/// its own part of one large array, would take the square of their number. Such a launch gets only a slice of the
/// array, round where its kernel's last launch was.
///
/// A wrong guess is safe: the launch goes out of the slice's bounds, which shows where to try next. If that fails too,
/// it runs on the whole arrays.
class LaunchSlices {
public:
    explicit LaunchSlices(ProgramMemory& memory) : memory_(memory) {}

    /// Runs the launch through `run`, which takes what stands for the allocations that `pointers` lead to. Absent if
    /// slices would save little, or the launch has a finding, which needs the whole arrays to name the right element.
    std::optional<RunResult> try_launch(const void* kernel, const std::vector<u64>& pointers,
                                        const std::function<RunResult(std::vector<Allocation>)>& run);
    void launched(const void* kernel, const std::vector<SharedFootprint>& footprints, u64 accessed_bytes);

private:
    /// By allocation: from the first byte that a launch uses to one past the last.
    using Spans = std::map<AllocationId, std::pair<u64, u64>>;
    struct History {
        Spans spans;
        u64 accessed_bytes = 0;
        u64 launches = 0;
        u64 failures = 0;
    };

    /// Those of the history's spans whose arrays are worth slicing.
    [[nodiscard]] Spans worth_slicing(const History& history) const;
    /// Moves each span to where the launch left its slice. False if it went wrong in any other way.
    bool follow(const RunResult& result, Spans& spans) const;

    ProgramMemory& memory_;
    std::map<const void*, History> histories_;
};

}  // namespace warplens
