#include "analysis/checks/race_check.h"

namespace warplens {

Message verb_of(AccessKind kind) {
    if (kind == AccessKind::atomic) return tr("atomically updates");
    return kind == AccessKind::write ? tr("writes") : tr("reads");
}

Finding describe_race(const BoundLaunch& bound, u32 region, i64 offset, RaceSide first, RaceSide second) {
    if (!writes(first.kind)) std::swap(first, second);
    const LaunchConfig& launch = bound.launch();
    const ThreadId one = first.culprit.thread;
    const ThreadId other = second.culprit.thread;
    const bool same_block = launch.block_of(one) == launch.block_of(other);
    const bool same_warp = same_block && launch.rank_of(one) / warp_size == launch.rank_of(other) / warp_size;
    const i64 element = element_at(bound.regions[region], offset);

    Message why = tr("No barrier lies between them");
    Message fix = tr("Put __syncthreads() between the two accesses.");
    if (!same_block) {
        why = tr("Blocks run in any order");
        fix = tr(
            "No barrier reaches across blocks: give each element to one thread, use an atomic, or split the work into "
            "two launches.");
    } else if (same_warp) {
        why = tr("Even the lanes of one warp need not run in step");
        fix = tr("Put __syncthreads() between the two accesses, or __syncwarp() if only one warp takes part.");
    }
    if (first.culprit.line == second.culprit.line) {
        fix =
            tr("If each thread should have its own element, check the index and its guard. If they are meant to share "
               "one, use an atomic such as atomicAdd.") +
            (same_block ? tr(" If one reads what another replaces, read first, then __syncthreads(), then write.")
                        : "");
    }
    const bool both_write = first.kind == AccessKind::write && second.kind == AccessKind::write;
    return {
        .kind = FindingKind::race,
        .message = tr("{} {} {} on line {}, and {} {} on line {}. {}, so the result depends on who gets there first.",
                      capitalised(thread_name(launch, one)), verb_of(first.kind),
                      element_name(bound.regions[region], element), first.culprit.line, thread_name(launch, other),
                      both_write ? tr("writes another value there") : tr("{} it", verb_of(second.kind)),
                      second.culprit.line, why),
        .fix = fix,
        .culprits = {first.culprit, second.culprit},
        .region = region,
        .element = element};
}

}  // namespace warplens
