#include "engine/tile_flow.h"

#include <set>

namespace warplens {
namespace {

void find_own_range(const Job& job, const Trace& trace, TileFlow& flow) {
    std::set<i64> positions;
    for (const Step& step : trace.steps) {
        if (step.kind != StepKind::assignment || job.position.empty() || step.subject != job.position[0]) continue;
        for (const u32 lane : Lanes{step.at.lanes})
            positions.insert(sign_extend(load_bits(trace.value(step, lane).data.data(), 4), 4));
    }
    if (positions.empty()) return;
    flow.first_own = *positions.begin();
    flow.last_own = *positions.rbegin();
}

/// Moves tile indices under the global elements that they were loaded from, and tells halo from centre.
void align_tile(TileFlow& flow) {
    const auto load = std::ranges::find_if(flow.moves, [](const Move& move) { return move.source.has_value(); });
    flow.tile_column = load == flow.moves.end() ? flow.first_own : load->source.value_or(0) - load->column;
    for (Move& move : flow.moves) {
        if (move.in_tile) move.column += flow.tile_column;
        if (move.phase == Phase::centre && (move.column < flow.first_own || move.column > flow.last_own))
            move.phase = Phase::halo;
    }
}

}  // namespace

TileFlow tile_flow(const Job& job, const Trace& trace) {
    TileFlow flow;
    find_own_range(job, trace, flow);
    std::map<ThreadId, size_t>
        last_global_read;  // Into `moves`. It counts as part of a sum unless a tile store follows.
    std::set<size_t> became_loads;
    std::set<i64> loaded;
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        if (step.kind == StepKind::barrier_wait && !flow.barrier_step) flow.barrier_step = index;
        if (step.kind != StepKind::access) continue;
        const bool in_tile = job.regions[step.subject].space == Space::shared;
        if (in_tile) flow.tile = step.subject;
        for (const u32 lane : Lanes{step.at.lanes}) {
            Move move{.phase = writes(step.access) ? Phase::store : Phase::sum,
                      .step = index,
                      .thread = step.at.lane_zero + lane,
                      .column = elements_of(job, trace, step, lane).first,
                      .in_tile = in_tile,
                      .is_fault = has_lane(step.marked, lane)};
            if (!writes(step.access)) {
                move.is_fault |= in_tile && !loaded.contains(move.column);
                flow.global_reads += in_tile ? 0 : 1;
                if (!in_tile) last_global_read[move.thread] = flow.moves.size();
            } else if (in_tile) {
                move.phase = Phase::centre;
                loaded.insert(move.column);
                if (const auto read = last_global_read.extract(move.thread)) {
                    move.source = flow.moves[read.mapped()].column;
                    move.is_fault |= flow.moves[read.mapped()].is_fault;
                    became_loads.insert(read.mapped());
                }
            }
            flow.moves.push_back(move);
        }
    }
    std::vector<Move> kept;
    for (size_t index = 0; index < flow.moves.size(); ++index) {
        if (!became_loads.contains(index)) kept.push_back(flow.moves[index]);
    }
    flow.moves = std::move(kept);
    align_tile(flow);
    return flow;
}

}  // namespace warplens
