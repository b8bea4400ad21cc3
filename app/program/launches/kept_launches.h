#pragma once

#include <set>

#include "program/runtime/program_trace.h"

namespace warplens {

/// Keeps launches' data within limits::kept_launch_bytes. When that is full, every second one of a loop goes, so that
/// those left still span the whole run. The first launch of each line stays, unless there is no room
/// even for those.
class KeptLaunches {
public:
    /// Whether the next launch on that line will be kept.
    bool wants_next(SourceLine line) { return made_on_[line] % stride_ == 0; }
    /// Call when the last of `launches` has been given its data.
    void admit_latest(std::vector<ProgramLaunch>& launches);

private:
    void count(const ProgramLaunch& launch);

    std::map<SourceLine, u64> made_on_;
    std::vector<std::pair<size_t, u64>> kept_;  ///< Each launch's index, and how many its line had made before.
    std::set<const Bytes*> counted_;
    u64 bytes_ = 0;
    u64 stride_ = 1;
};

}  // namespace warplens
