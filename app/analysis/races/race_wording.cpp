#include "analysis/races/race_check.h"

#include "compiler/kernel_cache.h"
#include "core/finding.h"

namespace warplens {
namespace {

using Loop = std::span<const ptx::Instruction>;

Message advice_on_barrier(bool replaces_what_it_reads, Loop loop) {
    const Message replaces = tr("One thread reads what another replaces.") + " ";
    if (loop.empty()) {
        return (replaces_what_it_reads ? replaces + tr("Read into a variable, then __syncthreads(), then write.")
                                       : tr("Put __syncthreads() between the two accesses.")) +
               " " + tr("Every thread must reach it, so keep it outside any if or loop that only some threads enter.");
    }
    const bool has_barrier = std::ranges::any_of(loop, [](const ptx::Instruction& it) {
        return (it.opcode == "bar" || it.opcode == "barrier") && !it.has("warp");
    });
    Message advice = tr(
        "The loop needs two calls of __syncthreads(): one between the two accesses, and one at the end of each round.");
    if (replaces_what_it_reads) {
        advice =
            replaces + (has_barrier
                            ? tr("Read into a variable, then __syncthreads(), then write, and end every round with "
                                 "__syncthreads() too.")
                            : tr("End each round of the loop with __syncthreads(). If the race stays, also read into a "
                                 "variable, then __syncthreads(), then write."));
    }
    return advice + " " +
           tr("All threads must make the same rounds, so let an if guard only the accesses, and not the loop.");
}

Message advice_on_order(const RaceSide& writer, const RaceSide& other, const RacePattern& pattern, bool has_atomic,
                        Loop loop) {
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
    if (!is_one_warp) return advice_on_barrier(replaces_what_it_reads, loop);
    return tr("Only one warp gets here.") + " " +
           (replaces_what_it_reads
                ? tr("Read into a variable, then __syncwarp(), then write, then __syncwarp() again.")
                : tr("Put __syncwarp() between the two accesses, and in a loop at the end of each round too."));
}

/// tests/analysis/race_advice_test.cpp follows each piece of advice, and finds the race gone.
Message advice_for(const BoundLaunch& bound, const Region& region, const RaceSide& writer, const RaceSide& other,
                   const RacePattern& pattern) {
    if (pattern.has_block_atomic)
        return tr(
            "An atomic that ends in _block, or has block scope, is atomic within one block only: use the plain one.");
    const ptx::Kernel& kernel = bound.kernel->flat;
    const Loop loop = kernel.loop_round(writer.culprit.line, other.culprit.line);
    const bool has_atomic = writer.kind == AccessKind::atomic || other.kind == AccessKind::atomic;
    Message on_order = advice_on_order(writer, other, pattern, has_atomic, loop);

    // No barrier helps where threads each read an element, and then write it.
    const bool reads_first = other.kind == AccessKind::read && other.culprit.line <= writer.culprit.line;
    if (has_atomic && reads_first)
        return tr("If the read only decides whether to call the atomic, leave it out: atomicMax and its like compare "
                  "by themselves. If not:") +
               " " + on_order;
    const auto swaps = [](const ptx::Instruction& it) { return it.opcode == "atom" && it.has("exch"); };
    const Message on_lock =
        !has_atomic && !bound.has_fences && std::ranges::any_of(kernel.code, swaps)
            ? tr("If a lock or a flag guards this, call __threadfence() before the atomic that releases it. If not:") +
                  " "
            : Message();
    const bool is_update = reads_first || other.culprit.line == writer.culprit.line;
    if (has_atomic || !is_update || !writer.use.overwrites) return on_lock + on_order;
    if (writer.use.collides || loop.empty()) {
        return on_lock +
               tr("If each thread should have its own element, check the index and its guard. If they are meant to "
                  "share one, use an atomic such as atomicAdd.") +
               (region.shape.type == Scalar::i64
                    ? " " + tr("For 64 bits, atomicAdd takes a pointer to unsigned long long.")
                    : Message());
    }
    // The writes may be in different rounds, as in a sort.
    return on_lock + tr("If several threads add into one element, use an atomic such as atomicAdd. If not:") + " " +
           on_order;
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
        .fix = advice_for(bound, bound.regions[region], first, second, pattern),
        .culprits = {first.culprit, second.culprit},
        .region = region,
        .element = element};
}

}  // namespace warplens
