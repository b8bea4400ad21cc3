#pragma once

#include "backends/emulator/decode/program.h"
#include "model/code/machine_code.h"
#include "model/sample/block_trace.h"

namespace warplens::model {

/// Skips the middle of long loops, so that a sample costs little however long its threads run.
///
/// A loop's counter tells how many rounds are left. Every register that has grown by the same amount in two rounds is
/// moved on to the last few, and the rounds that do run get the weight of those that do not. Other values, such as a
/// sum of floats, come out wrong. That seldom changes where a warp goes, and the emulator drops a stray access.
class LoopSkipper {
public:
    /// Rounds are skipped once a warp has spent about `loop_steps` steps in their loop.
    LoopSkipper(const MachineCode& code, u64 loop_steps)
        : code_(code), loop_steps_(loop_steps), most_rounds_(code.counters.size(), ~0U) {}

    void start_block(u32 warps);
    /// Call when the warp has added a visit.
    void visited(u32 warp, const WarpTrace& trace);
    /// Call at a counter's probe.
    void count_round(const WarpAt& at, size_t counter, const emulator::Op& probe, Row* registers, WarpTrace& trace);
    /// Moves the warp's clock on and reads it. The ticks of skipped rounds count too.
    u64 tick(u32 warp, u32 ticks) { return warps_[warp].ticks += ticks; }

    [[nodiscard]] bool has_skipped() const { return has_skipped_; }

private:
    /// Where a warp last entered a loop.
    struct Entry {
        size_t visit = 0;
        u64 step = 0;
    };
    /// Of one counter, since then.
    struct Rounds {
        size_t entry = 0;  ///< The Entry::visit that the rest belongs to.
        u32 done = 0;
        i64 gap = 0;                              ///< Between the two sides of the comparison.
        i64 stride = 0;                           ///< By how much the last round narrowed that.
        u64 ticks = 0;                            ///< The warp's clock after the last round.
        std::vector<std::vector<Row>> snapshots;  ///< Of the loop's registers, in the rounds before a skip.
        /// After a skip, so many more rounds each get this weight, from that visit on.
        u32 last_rounds = 0;
        float last_weight = 1;
        size_t unweighted_from = 0;
    };
    struct Warp {
        std::vector<Entry> loops;
        std::vector<Rounds> counters;
        u64 steps = 0;
        u64 ticks = 0;
    };

    [[nodiscard]] bool is_due(size_t counter, const Rounds& rounds, u64 steps) const;
    void move_registers_on(const Counter& counter, const Rounds& rounds, const std::array<u64, warp_size>& skipped,
                           Row* registers) const;

    const MachineCode& code_;
    u64 loop_steps_;
    /// By counter. Once one warp has skipped, all do so from the same round, and so meet at the same barriers.
    std::vector<u32> most_rounds_;
    std::vector<Warp> warps_;
    bool has_skipped_ = false;
};

}  // namespace warplens::model
