#pragma once

#include "backends/emulator/warp.h"

namespace warplens::emulator {

/// Tells whether a warp has come back to a state that it was in before, and so will go round for ever. The state is
/// whatever may decide a branch. It is noted at iterations that lie further and further apart (Brent's method).
class LoopWatch {
public:
    static constexpr u64 first_iteration = 256;
    /// The first iteration after this one at which the state may be noted.
    static constexpr u64 next_noted(u64 iteration) { return std::max(first_iteration, std::bit_ceil(iteration + 1)); }

    /// At each jump back from the warp's iteration `first_iteration` on. `changes` counts the block's stores.
    void looped(const Warp& warp, const Program& program, const Op& branch, Mask lanes, u64 changes) {
        if (warp.back_edges == first_iteration || (std::has_single_bit(warp.back_edges) && !is_stuck(changes))) {
            note_state(warp, program, branch, lanes, changes);
            return;
        }
        if (branch.target < outermost_->target) outermost_ = &branch;
        if (!has_repeated_ && &branch == branch_ && lanes == lanes_ && !has_counted_on(warp, program))
            has_repeated_ = has_same_registers(warp, program);
    }
    /// The warp has read something that may decide a branch, and that another thread can change.
    void read_changeable() { is_waiting_ = true; }

    /// Nothing that any thread does could end the loop.
    [[nodiscard]] bool is_endless() const { return has_repeated_ && !is_waiting_; }
    /// It waits for memory that nothing has changed since its state was noted.
    [[nodiscard]] bool is_stuck(u64 changes) const { return has_repeated_ && changes == changes_; }
    /// That of the outermost loop that has gone round since.
    [[nodiscard]] int line() const { return outermost_->line; }

private:
    void note_state(const Warp& warp, const Program& program, const Op& branch, Mask lanes, u64 changes);
    /// A first look, at one lane of one register. It settles nearly every iteration.
    [[nodiscard]] bool has_counted_on(const Warp& warp, const Program& program) const {
        const u32 lane = first_lane(lanes_);
        return !registers_.empty() &&
               warp.registers[program.steering[last_different_]][lane] != registers_[last_different_][lane];
    }
    [[nodiscard]] bool has_same_registers(const Warp& warp, const Program& program);

    const Op* branch_ = nullptr;
    const Op* outermost_ = nullptr;
    Mask lanes_ = 0;
    std::vector<Row> registers_;  ///< As Program::steering lists them.
    size_t last_different_ = 0;   ///< Most likely the loop's counter, and so compared first.
    u64 changes_ = 0;
    bool is_waiting_ = false;
    bool has_repeated_ = false;
};

}  // namespace warplens::emulator
