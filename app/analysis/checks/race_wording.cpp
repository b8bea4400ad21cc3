#include "analysis/checks/race_check.h"

namespace warplens {

namespace {

Message advice_for(const RacePattern& pattern, bool same_line, bool both_write) {
    if (pattern.has_block_atomic)
        return tr(
            "An atomic that ends in _block, or has block scope, is atomic within one block only: use the plain one.");
    if (pattern.shares_writes && (same_line || both_write || pattern.crosses_blocks)) {
        return tr(
            "If each thread should have its own element, check the index and its guard. If they are meant to share "
            "one, use an atomic such as atomicAdd.");
    }
    if (pattern.crosses_blocks) {
        return tr(
            "No barrier reaches across blocks: give each step a launch of its own, which reads one array and writes "
            "another.");
    }
    if (!pattern.crosses_warps && pattern.skips_warps) {
        return tr("Only some warps get here, so __syncthreads() cannot be used.") + " " +
               (same_line ? tr("Read into a variable, then __syncwarp(), then write, then __syncwarp() again.")
                          : tr("Put __syncwarp() between the two accesses."));
    }
    if (same_line) {
        const Message advice =
            tr("One thread reads what another replaces. In a loop, end each round with __syncthreads(). Within a "
               "round, or with no loop, read into a variable, then __syncthreads(), then write.");
        return pattern.crosses_warps ? advice : advice + " " + tr("If only one warp takes part, __syncwarp() will do.");
    }
    return pattern.crosses_warps
               ? tr("Put __syncthreads() between the two accesses.")
               : tr("Put __syncthreads() between the two accesses, or __syncwarp() if only one warp takes part.");
}

}  // namespace

Message verb_of(AccessKind kind) {
    if (kind == AccessKind::atomic) return tr("atomically updates");
    return kind == AccessKind::write ? tr("writes") : tr("reads");
}

Finding describe_race(const BoundLaunch& bound, u32 region, i64 offset, RaceSide first, RaceSide second,
                      const RacePattern& pattern) {
    if (!writes(first.kind)) std::swap(first, second);
    const LaunchConfig& launch = bound.launch();
    const ThreadId one = first.culprit.thread;
    const ThreadId other = second.culprit.thread;
    const bool same_block = launch.block_of(one) == launch.block_of(other);
    const bool same_warp = same_block && launch.rank_of(one) / warp_size == launch.rank_of(other) / warp_size;
    const i64 element = element_at(bound.regions[region], offset);

    Message why = tr("No barrier lies between them");
    if (!same_block) why = tr("Blocks run in any order");
    if (same_warp) why = tr("Even the lanes of one warp need not run in step");
    const bool both_write = first.kind == AccessKind::write && second.kind == AccessKind::write;
    return {
        .kind = FindingKind::race,
        .message = tr("{} {} {} on line {}, and {} {} on line {}. {}, so the result depends on who gets there first.",
                      capitalised(thread_name(launch, one)), verb_of(first.kind),
                      element_name(bound.regions[region], element), first.culprit.line, thread_name(launch, other),
                      both_write ? tr("writes another value there") : tr("{} it", verb_of(second.kind)),
                      second.culprit.line, why),
        .fix = advice_for(pattern, first.culprit.line == second.culprit.line, both_write),
        .culprits = {first.culprit, second.culprit},
        .region = region,
        .element = element};
}

}  // namespace warplens
