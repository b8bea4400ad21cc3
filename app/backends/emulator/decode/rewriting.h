#pragma once

#include "backends/emulator/decode/program.h"

/// What the passes over a decoded program share.
namespace warplens::emulator {

/// Calls `visit` with each slot that the op reads, slot::discard among them.
template <class AnOp, class Visit>
void for_inputs(AnOp& op, Visit visit) {
    for (auto& in : op.in) visit(in);
    visit(op.address);
    visit(op.guard);
}

inline std::optional<u64> constant_in(const Program& program, Slot slot) {
    const auto found = std::ranges::find(program.constants, slot, &std::pair<Slot, u64>::first);
    return found == program.constants.end() ? std::nullopt : std::optional(found->second);
}

/// By slot, how many ops write it.
std::vector<u32> count_writers(const Program& program);

/// A branch to a dropped op goes to the next that is kept.
void drop_ops(Program& program, const std::vector<bool>& dropped);

/// Gives the two ends of a copy one slot wherever their values are never needed at once, and drops the copy.
void coalesce_copies(Program& program);

/// Sets Op::counter_step and Op::in_loop. No op may move afterwards.
void mark_counted_loops(Program& program);

}  // namespace warplens::emulator
