#include "model/advice.h"

namespace warplens::model {
namespace {

std::vector<std::pair<Remedy, Advice>> candidates_for(const Counts& counts) {
    std::vector<std::pair<Remedy, Advice>> found;
    if (const Waste& sectors = counts.sectors; sectors.factor() >= least_gain) {
        found.push_back(
            {Remedy::coalescing,
             {"uncoalesced", sectors.line, tr("Coalesce the accesses"),
              tr("Warps use {:.0f}% of the global memory that they touch, and line {} wastes most.",
                 100 / sectors.factor(), sectors.line),
              tr("Let neighbouring threads take neighbouring elements, if need be through a tile in shared memory.")}});
    }
    if (const Waste& wavefronts = counts.wavefronts; wavefronts.factor() >= least_gain) {
        found.push_back(
            {Remedy::no_bank_conflicts,
             {"bank-conflicts", wavefronts.line, tr("Avoid the bank conflicts"),
              tr("Shared memory makes {:.1f} times the passes that it needs, most of them for line {}.",
                 wavefronts.factor(), wavefronts.line),
              tr("Let neighbouring threads take neighbouring words, or pad each row of the array by one.")}});
    }
    if (const Waste& lanes = counts.lanes; lanes.factor() >= least_gain) {
        found.push_back({Remedy::no_divergence,
                         {"divergence", lanes.line, tr("Keep each warp together"),
                          tr("{:.0f}% of the lanes sit out an instruction, most of them on line {}.",
                             100 - 100 / lanes.factor(), lanes.line),
                          tr("Give the threads that take one branch, or have work to do, neighbouring indices.")}});
    }
    if (counts.double_line > 0) {
        found.push_back({Remedy::no_doubles,
                         {"double-arithmetic", counts.double_line, tr("Stay with floats"),
                          tr("Line {} computes with doubles, although the data has none.", counts.double_line),
                          tr("Write 0.5f for 0.5, and call sqrtf or expf for sqrt or exp.")}});
    }
    if (counts.atomic_line > 0) {
        found.push_back(
            {Remedy::fewer_atomics,
             {"crowded-atomics", counts.atomic_line, tr("Make fewer atomic updates"),
              tr("The atomics of line {} queue for the same addresses.", counts.atomic_line),
              tr("Add up many values first, in a register or in shared memory, and make one update for them all.")}});
    }
    return found;
}

}  // namespace

std::vector<Advice> advice_on_code(const LaunchModel& model, const Estimate& estimate) {
    // No change to the code spares the launch, or its blocks' starts.
    if (estimate.seconds < least_gain * (estimate.seconds_of(Limit::launch) + estimate.seconds_of(Limit::block_starts)))
        return {};
    std::vector<Advice> advice;
    for (auto& [remedy, candidate] : candidates_for(estimate.counts)) {
        candidate.seconds = model.seconds_with(remedy);
        if (estimate.seconds >= least_gain * candidate.seconds) advice.push_back(std::move(candidate));
    }
    std::ranges::stable_sort(advice, {}, &Advice::seconds);
    return advice;
}

}  // namespace warplens::model
