#include "model/sample/loop_skipper.h"

#include <cmath>

#include "backends/emulator/decode/builder.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::model {
namespace {

/// The rounds whose registers are compared.
constexpr u32 watched_rounds = 3;
/// ptxas unrolls up to so many rounds of an innermost loop. Only whole groups of them are given a weight.
constexpr u32 unrolled_rounds = 4;

void weigh(WarpTrace& trace, size_t first_visit, double weight) {
    for (Visit& visit : std::span(trace.visits).subspan(first_visit)) visit.weight *= static_cast<float>(weight);
}

}  // namespace

void LoopSkipper::start_block(u32 warps) {
    warps_.assign(warps, {std::vector<Entry>(code_.loops), std::vector<Rounds>(code_.counters.size())});
}

void LoopSkipper::visited(u32 warp, const WarpTrace& trace) {
    const Passage& passage = code_.passages[trace.visits.back().passage];
    Warp& state = warps_[warp];
    state.steps += passage.steps.size();
    for (const u32 loop : passage.starts_loops) state.loops[loop] = {trace.visits.size(), state.steps};
}

bool LoopSkipper::is_due(size_t counter, const Rounds& rounds, u64 steps) const {
    // A loop that may end before its counter does gets the time to.
    constexpr u64 patience = 16;
    const Counter& facts = code_.counters[counter];
    const bool is_long =
        rounds.done >= most_rounds_[counter] || steps >= loop_steps_ * (facts.is_only_exit ? 1 : patience);
    if (facts.loops_inside > 0) return is_long;
    return is_long && rounds.done > unrolled_rounds && (rounds.done + watched_rounds - 1) % unrolled_rounds == 0;
}

void LoopSkipper::move_registers_on(const Counter& counter, const Rounds& rounds,
                                    const std::array<u64, warp_size>& skipped, Row* registers) const {
    for (size_t index = 0; index < counter.registers.size(); ++index) {
        const u32 bytes = code_.probed.registers[counter.registers[index]].bytes();
        Row& now = registers[emulator::Builder::of_register(counter.registers[index])];
        for (u32 lane = 0; lane < warp_size; ++lane) {
            const u64 before = rounds.snapshots[1][index][lane];
            const i64 growth = sign_extend(now[lane] - before, bytes);
            if (growth == sign_extend(before - rounds.snapshots[0][index][lane], bytes))
                now[lane] += skipped[lane] * static_cast<u64>(growth);
        }
    }
}

void LoopSkipper::count_round(const WarpAt& at, size_t counter, const emulator::Op& probe, Row* registers,
                              WarpTrace& trace) {
    const Counter& facts = code_.counters[counter];
    const Entry& entry = warps_[at.warp].loops[facts.loop];
    Rounds& rounds = warps_[at.warp].counters[counter];
    if (rounds.entry != entry.visit) rounds = {entry.visit};
    ++rounds.done;
    if (rounds.last_rounds > 0) {
        --rounds.last_rounds;
        weigh(trace, std::exchange(rounds.unweighted_from, trace.visits.size()), rounds.last_weight);
        return;
    }

    const auto gap_in = [&](u32 lane) {
        return sign_extend(registers[probe.in[1]][lane] - registers[probe.in[0]][lane], facts.bytes);
    };
    const i64 gap = gap_in(first_lane(at.lanes));
    const auto stride = static_cast<i64>(static_cast<u64>(std::exchange(rounds.gap, gap)) - static_cast<u64>(gap));
    const bool is_steady = std::exchange(rounds.stride, stride) == stride && stride != 0;
    const u64 round_ticks = warps_[at.warp].ticks - std::exchange(rounds.ticks, warps_[at.warp].ticks);
    if (rounds.snapshots.empty() && !is_due(counter, rounds, warps_[at.warp].steps - entry.step)) return;
    if (rounds.snapshots.size() + 1 < watched_rounds) {
        std::vector<Row>& snapshot = rounds.snapshots.emplace_back();
        for (const u32 index : facts.registers) snapshot.push_back(registers[emulator::Builder::of_register(index)]);
        return;
    }

    const u32 kept = facts.loops_inside > 0 ? 2 : unrolled_rounds;
    std::array<u64, warp_size> skipped{};
    for (const u32 lane : Lanes{is_steady ? at.lanes : 0})
        skipped[lane] = static_cast<u64>(
            std::clamp(std::ceil(static_cast<double>(gap_in(lane)) / static_cast<double>(stride)) - kept, 0.0, 1e18));
    const auto most = static_cast<double>(std::ranges::max(skipped));
    if (most > 0) {
        move_registers_on(facts, rounds, skipped, registers);
        warps_[at.warp].ticks += std::ranges::max(skipped) * round_ticks;
        has_skipped_ = true;
        most_rounds_[counter] = std::min(most_rounds_[counter], rounds.done + 1 - watched_rounds);
        // The loops inside may grow or shrink from round to round, so the last rounds stand for half of the rest.
        const double for_last = facts.loops_inside > 0 ? most / 2 : 0;
        weigh(trace, entry.visit, 1 + (most - for_last) / rounds.done);
        rounds.last_rounds = kept;
        rounds.last_weight = static_cast<float>(1 + for_last / kept);
        rounds.unweighted_from = trace.visits.size();
    }
    rounds.snapshots.clear();
}

}  // namespace warplens::model
