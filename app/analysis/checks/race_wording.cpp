#include "analysis/checks/race_check.h"

#include "compiler/kernel_cache.h"

namespace warplens {
namespace {

Message advice_on_barrier(bool replaces_what_it_reads, bool is_in_loop) {
    if (replaces_what_it_reads) {
        return tr("One thread reads what another replaces.") + " " +
               (is_in_loop ? tr("End each round of the loop with __syncthreads(). If the race stays, also read into a "
                                "variable, then __syncthreads(), then write.")
                           : tr("Read into a variable, then __syncthreads(), then write."));
    }
    return is_in_loop ? tr("The loop needs two calls of __syncthreads(): one between the two accesses, and one at the "
                           "end of each round.")
                      : tr("Put __syncthreads() between the two accesses.");
}

/// tests/analysis/race_advice_test.cpp follows each of these, and finds the race gone.
Message advice_on_order(const RaceSide& writer, const RaceSide& other, const RacePattern& pattern, bool has_atomic,
                        bool is_in_loop) {
    if (pattern.crosses_blocks) {
        return has_atomic ? tr("No barrier reaches across blocks: set the starting value before the launch, and read "
                               "the result after it.")
                          : tr("No barrier reaches across blocks: give each step a launch of its own, which reads one "
                               "array and writes another.");
    }
    const bool replaces_what_it_reads = writer.culprit.line == other.culprit.line && !has_atomic;
    // Elsewhere __syncwarp() would need a mask, or would leave the races with other warps.
    const bool is_one_warp = std::has_single_bit(writer.use.warps | other.use.warps) && !writer.use.has_part_of_warp &&
                             !other.use.has_part_of_warp;
    if (is_one_warp) {
        return tr("Only one warp gets here.") + " " +
               (replaces_what_it_reads
                    ? tr("Read into a variable, then __syncwarp(), then write, then __syncwarp() again.")
                    : tr("Put __syncwarp() between the two accesses, and in a loop at the end of each round too."));
    }
    return advice_on_barrier(replaces_what_it_reads, is_in_loop) + " " +
           tr("Every thread must reach it, so keep it outside any if or loop that only some threads enter.");
}

Message advice_for(const BoundLaunch& bound, const RaceSide& writer, const RaceSide& other,
                   const RacePattern& pattern) {
    if (pattern.has_block_atomic)
        return tr(
            "An atomic that ends in _block, or has block scope, is atomic within one block only: use the plain one.");
    const bool is_in_loop = bound.kernel->flat.has_loop_round(writer.culprit.line, other.culprit.line);
    const bool has_atomic = writer.kind == AccessKind::atomic || other.kind == AccessKind::atomic;
    Message on_order = advice_on_order(writer, other, pattern, has_atomic, is_in_loop);

    // No barrier helps where threads each read an element, and write it back.
    const bool is_update = other.culprit.line == writer.culprit.line ||
                           (other.culprit.line < writer.culprit.line && other.kind == AccessKind::read);
    if (has_atomic || !is_update || !writer.use.overwrites) return on_order;
    if (writer.use.collides || !is_in_loop) {
        return tr(
            "If each thread should have its own element, check the index and its guard. If they are meant to share "
            "one, use an atomic such as atomicAdd.");
    }
    // The writes may be in different rounds, as in a sort.
    return tr("If several threads add into one element, use an atomic such as atomicAdd. If not:") + " " + on_order;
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
        .fix = advice_for(bound, first, second, pattern),
        .culprits = {first.culprit, second.culprit},
        .region = region,
        .element = element};
}

}  // namespace warplens
