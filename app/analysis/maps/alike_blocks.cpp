#include "analysis/maps/alike_blocks.h"

namespace warplens {

BlockRun run_of(u32 block, std::span<const ThreadRecord> threads) {
    BlockRun run{.first = block, .count = 1};
    unsigned any_state = 0;
    for (const ThreadRecord& thread : threads) {
        run.idle_threads += (thread.state & (thread_ran | thread_worked)) == thread_ran ? 1 : 0;
        any_state |= thread.state;
    }
    run.has_fault = (any_state & thread_strayed) != 0;
    return run;
}

std::vector<BlockRun> alike_blocks(const RunResult& result) {
    const BoundLaunch& bound = result.bound();
    const LaunchConfig& launch = bound.launch();
    const bool is_mapped =
        !bound.refusal && !bound.thread_map.by_position && bound.thread_map.width == launch.threads();
    if (!is_mapped || result.maps.data.back().size() == 0 || !result.report.is_complete()) return {};

    const auto threads = result.maps.data[thread_map_index(bound)].as<ThreadRecord>();
    std::vector<BlockRun> runs;
    for (u32 block = 0; block < launch.grid.count(); ++block) {
        BlockRun run = run_of(block, threads.subspan(u64{block} * launch.block_threads(), launch.block_threads()));
        run.has_fault = run.has_fault || result.report.faulty_blocks.contains(block);
        if (!runs.empty() && runs.back().idle_threads == run.idle_threads && runs.back().has_fault == run.has_fault) {
            ++runs.back().count;
        } else {
            runs.push_back(run);
        }
    }
    return runs;
}

}  // namespace warplens
