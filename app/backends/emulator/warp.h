#pragma once

#include "backends/emulator/decode/program.h"
#include "base/lane_runs.h"

namespace warplens::emulator {

/// Each lane has its own place in the program. Lanes at the same place run together.
struct Warp {
    u32 index = 0;
    ThreadId lane_zero = 0;
    std::vector<Row> registers;
    std::array<u32, warp_size> pc{};     ///< A waiting lane stays on the op that it waits at.
    u64 common_steps = 0;                ///< The loop iterations that all living lanes made together.
    std::array<u64, warp_size> steps{};  ///< Each lane's others.
    u64 back_edges = 0;
    Mask members = 0;  ///< The lanes that exist: the last warp of a block may be partial.
    Mask alive = 0;
    Mask at_barrier = 0;
    Mask at_collective = 0;  ///< Waiting at a warp-level call for other lanes.
    Mask parked = 0;         ///< Has given way, so that a loop cannot starve the lanes that it waits for.

    bool has_undefined = false;  ///< One of its registers has held an undefined value.

    [[nodiscard]] Mask ready() const { return alive & ~at_barrier & ~at_collective & ~parked; }
    [[nodiscard]] WarpAt at(Mask lanes, int line) const { return {lane_zero, index, lanes, line}; }
    void move(Mask lanes, u32 to) {
        if (lanes != 0) set_lanes(pc.data(), lanes, [&](u32 /*lane*/) { return to; });
    }
};

inline Mask lanes_where(const Row& predicate) {
    return lanes_that([&](u64 lane) { return predicate[lane] & 1U; });
}

constexpr bool is_shuffle(Collective kind) {
    return kind == Collective::up || kind == Collective::down || kind == Collective::butterfly ||
           kind == Collective::index;
}

/// The lane that a shuffle reads, by PTX's rule for segments; absent when that is out of range.
std::optional<u32> shuffle_source(const Warp& warp, const Op& op, u32 lane);

/// The living lanes that a waiting lane's member mask names, and itself.
Mask partners_of(const Warp& warp, const Program& program, u32 lane);

/// Completes the warp-level calls that `group` waits at. Its lanes may wait at different calls.
void complete_collective(Warp& warp, const Program& program, Mask group);

}  // namespace warplens::emulator
