#pragma once

#include "launch/observer.h"
#include "launch/trace/lineage.h"

namespace warplens {

enum class StepKind : u8 { line, access, assignment, decision, barrier_wait, barrier_release, exit };

/// One lane's part in an access or an assignment.
struct LaneValue {
    i64 offset = 0;
    std::array<u8, max_access_bytes> data{};
    /// For a read of shared memory: a bit for each element that it covers, set if nothing had been stored there yet.
    u16 unloaded = 0;
};

/// One thing that some lanes of a warp did together.
struct Step {
    StepKind kind = StepKind::line;
    WarpAt at;
    AccessKind access = AccessKind::read;
    u32 subject = 0;  ///< The region of an access, or the variable of an assignment.
    u32 bytes = 0;
    Mask marked = 0;  ///< The lanes whose access was dropped, or whose condition was true.
    u32 first_value = 0;
};

/// Everything that one block did, in the order that the emulator ran it.
struct Trace {
    u32 block = 0;
    std::vector<Step> steps;
    std::vector<LaneValue> values;
    bool truncated = false;
    Lineage lineage;  ///< It may go on where the steps have been cut short.

    [[nodiscard]] const LaneValue& value(const Step& step, u32 lane) const { return values[index_of(step, lane)]; }
    LaneValue& value(const Step& step, u32 lane) { return values[index_of(step, lane)]; }

    /// A step has a value for each of its lanes, in their order.
    static size_t index_of(const Step& step, u32 lane) {
        return step.first_value + lane_count(step.at.lanes & (lane_bit(lane) - 1));
    }
};

}  // namespace warplens
