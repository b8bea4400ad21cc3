#pragma once

#include <stop_token>

#include "launch/bound_launch.h"
#include "model/code/machine_code.h"
#include "model/sample/block_trace.h"

namespace warplens::model {

/// How a grid is shared out. Blocks go to whichever SM has room, so all SMs get about as many.
struct Spread {
    u64 blocks = 0;
    u64 on_an_sm = 0;  ///< On the busiest, one after another.
    u32 resident = 0;  ///< Of those, at once.

    /// How many such SMs share L2 and DRAM.
    [[nodiscard]] double sms() const { return static_cast<double>(blocks) / static_cast<double>(on_an_sm); }
};

/// The few blocks of a launch that the model runs. Their number does not grow with the grid.
struct Sample {
    /// From all over the grid, in no order. The first lies in the middle.
    std::vector<BlockTrace> blocks;
    /// The grid's first and last, which may have more to do than any other.
    std::vector<BlockTrace> ends;
    /// For each axis, the blocks that lead up to the first of `blocks`, nearest first. They show what blocks share.
    std::array<std::vector<BlockTrace>, 3> neighbours;
    double mean_work = 0;
};

Sample take_sample(const BoundLaunch& bound, const MachineCode& code, const Spread& spread,
                   const std::stop_token& stop);

/// Calls `visit` with each request that a block made, and its weight.
template <class Visitor>
void for_requests(const BlockTrace& block, const MachineCode& code, Visitor visitor) {
    for (const WarpTrace& warp : block.warps) {
        for (const Visit& visit : warp.visits) {
            for (const Request& request :
                 std::span(warp.requests).subspan(visit.first_request, code.passages[visit.passage].requests))
                visitor(request, visit.weight);
        }
    }
}

}  // namespace warplens::model
