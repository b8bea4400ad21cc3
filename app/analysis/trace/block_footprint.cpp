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

}  // namespace warplens
