#include "analysis/trace/rounds.h"

namespace warplens {

Rounds rounds_of(const BoundLaunch& bound, const Trace& trace, size_t steps, u32 array) {
    std::vector<size_t> barriers;
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        if (trace.steps[index].kind == StepKind::barrier_release) barriers.push_back(index);
    }

    Rounds all{std::vector<Round>(barriers.size() + 1)};
    std::map<ThreadId, std::vector<i64>> cells_read;
    for_each_access(bound, trace, steps, [&](const LaneAccess& access) {
        if (access.is_dropped) return;
        const Region& region = bound.regions[access.region()];
        if (access.region() != array) {
            if (access.is_write() && access.space == Space::global) all.result = element_name(region, access.element);
        } else if (!access.is_write()) {
            cells_read[access.thread].push_back(access.element);
        } else {
            Round& round = all.rounds[std::ranges::lower_bound(barriers, access.step_index) - barriers.begin()];
            round.stores[access.element] = {access.thread, format_element(region.shape, access.value.data.data())};
            for (const i64 source : cells_read[access.thread]) round.links.emplace_back(source, access.element);
            cells_read[access.thread].clear();
        }
    });
    return all;
}

}  // namespace warplens
