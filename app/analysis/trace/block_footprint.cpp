#include "analysis/trace/block_footprint.h"

namespace warplens {

BlockFootprint footprint_of(const BoundLaunch& bound, const Trace& trace, size_t steps,
                            std::optional<ThreadId> thread) {
    BlockFootprint footprint;
    std::map<ThreadId, i64> last_read;
    std::map<i64, i64> source_of_cell;  // A store into the tile is taken to hold what its thread read last.
    std::set<i64> read_directly;

    for_each_access(bound, trace, steps, [&](const LaneAccess& access) {
        if (access.is_dropped || (access.space != Space::global && access.space != Space::shared)) return;
        if (access.space == Space::global && access.is_write()) {
            footprint.written[access.element] = access.thread;
        } else if (access.space == Space::global) {
            footprint.input = access.region();
            footprint.read.insert(access.element);
            ++footprint.global_reads;
            last_read[access.thread] = access.element;
            if (access.thread == thread) read_directly.insert(access.element);
        } else if (access.is_write()) {
            source_of_cell[access.element] = last_read[access.thread];
        } else if (access.is_too_soon()) {
            footprint.misled.insert(access.thread);
        } else if (access.thread == thread && source_of_cell.contains(access.element)) {
            footprint.window.insert(source_of_cell[access.element]);
        }
    });
    if (source_of_cell.empty()) footprint.window = read_directly;
    return footprint;
}

std::map<u32, ElementLists> elements_of_thread(const BoundLaunch& bound, const Trace& trace, ThreadId thread) {
    std::map<u32, ElementLists> elements;
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        if (step.kind != StepKind::access || !takes_part(step, thread)) continue;
        const LaneAccess access = lane_access(bound, trace, index, thread - step.at.lane_zero);
        ElementLists& lists = elements[access.region()];
        (access.is_write() ? lists.written : lists.read).push_back(access.element);
    }
    return elements;
}

size_t runs_written(const BoundLaunch& bound, const Trace& trace, u32 region) {
    std::set<i64> written;
    for_each_access(bound, trace, trace.steps.size(), [&](const LaneAccess& access) {
        if (access.region() != region || !access.is_write() || access.is_dropped) return;
        for (i64 element = access.element; element < access.end; ++element) written.insert(element);
    });
    return std::ranges::count_if(written, [&](i64 element) { return !written.contains(element - 1); });
}

}  // namespace warplens
