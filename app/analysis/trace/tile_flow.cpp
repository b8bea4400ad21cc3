#include "analysis/trace/tile_flow.h"

namespace warplens {
namespace {

void find_own_range(const BoundLaunch& bound, const Trace& trace, TileFlow& flow) {
    std::set<i64> positions;
    for (const Step& step : trace.steps) {
        if (step.kind != StepKind::assignment || bound.position.empty() || step.subject != bound.position[0]) continue;
        for (const u32 lane : Lanes{step.at.lanes})
            positions.insert(sign_extend(load_bits(trace.value(step, lane).data.data(), 4), 4));
    }
    if (positions.empty()) return;
    flow.first_own = *positions.begin();
    flow.last_own = *positions.rbegin();
}

using Element = std::pair<u32, i64>;  ///< With its region.

/// By the step and the thread's rank: the elements that went into what it stores in shared memory then.
std::map<std::pair<size_t, u32>, std::set<Element>> sources_of_loads(const BoundLaunch& bound, const Lineage& lineage) {
    constexpr size_t most_followed = 64;
    std::map<std::pair<size_t, u32>, std::set<Element>> sources;
    for (const Value& stored : lineage.values) {
        if (!stored.is_written() || bound.regions[stored.region].space != Space::shared) continue;
        std::vector<ValueId> found{stored.from[stored.kind == ValueKind::updated ? 1 : 0]};
        for (size_t next = 0; next < std::min(found.size(), most_followed); ++next) {
            const Value& value = lineage[found[next]];
            if (value.kind == ValueKind::input)
                sources[{stored.step, stored.rank}].emplace(value.region, value.element);
            if (value.is_computed()) std::ranges::remove_copy(value.from, std::back_inserter(found), no_value);
        }
    }
    return sources;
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

TileFlow tile_flow(const BoundLaunch& bound, const Trace& trace) {
    TileFlow flow;
    find_own_range(bound, trace, flow);
    const auto barrier = std::ranges::find(trace.steps, StepKind::barrier_wait, &Step::kind);
    if (barrier != trace.steps.end()) flow.barrier_step = barrier - trace.steps.begin();

    // A global read counts as part of a sum, unless the thread stores that value into the tile: the two are one load.
    auto sources = sources_of_loads(bound, trace.lineage);
    std::vector<Move> moves;
    std::map<ThreadId, std::vector<std::pair<size_t, Element>>> global_reads;  // With their places in `moves`.
    std::set<size_t> became_loads;
    for_each_access(bound, trace, trace.steps.size(), [&](const LaneAccess& access) {
        Move move{.phase = access.is_write() ? Phase::store : Phase::sum,
                  .step = access.step_index,
                  .thread = access.thread,
                  .column = access.element,
                  .in_tile = access.space == Space::shared,
                  .is_fault = access.is_dropped || (!access.is_write() && access.is_too_soon())};
        if (move.in_tile) flow.tile = access.region();
        if (!access.is_write() && !move.in_tile) {
            global_reads[move.thread].push_back({moves.size(), {access.region(), access.element}});
        } else if (access.is_write() && move.in_tile) {
            move.phase = Phase::centre;
            const std::set<Element>& stored = sources[{move.step, bound.launch().rank_of(move.thread)}];
            const auto& reads = global_reads[move.thread];
            // A read that was out of bounds has left no value to follow.
            const auto read = std::find_if(reads.rbegin(), reads.rend(), [&](const auto& it) {
                return stored.contains(it.second) ||
                       (stored.empty() && moves[it.first].is_fault && !became_loads.contains(it.first));
            });
            if (read != reads.rend()) {
                move.source = moves[read->first].column;
                move.is_fault |= moves[read->first].is_fault;
                became_loads.insert(read->first);
            }
        }
        moves.push_back(move);
    });

    for (size_t index = 0; index < moves.size(); ++index) {
        if (became_loads.contains(index)) continue;
        const Move& move = flow.moves.emplace_back(moves[index]);
        if (move.phase == Phase::sum && move.is_fault) flow.misled.insert(move.thread);
    }
    align_tile(flow);
    return flow;
}

}  // namespace warplens
