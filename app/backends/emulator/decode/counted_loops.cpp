// Finds the loops like `for (int k = 0; k < n; k++) sum += a[k]`, whose rounds can be counted before they run.
#include "backends/emulator/decode/rewriting.h"

namespace warplens::emulator {
namespace {

bool writes(const Op& op, Slot slot) {
    return std::ranges::find(op.out, slot) != op.out.end();
}

/// What a round adds to the counter. 0 unless the loop starts with `counter < limit`, and has no other branch.
u32 counter_step(const Program& program, const Op& test, std::span<const Op> body) {
    const auto is_straight = [](const Op& op) {
        return (op.code == OpCode::compute || op.code == OpCode::access) && op.guard == slot::discard;
    };
    if (!test.compares || !test.guard_negated || !std::ranges::all_of(body, is_straight)) return 0;

    const Slot counter = test.in[0];
    const auto writes_counter = [&](const Op& op) { return writes(op, counter); };
    const auto writes_limit = [&](const Op& op) { return writes(op, test.in[1]); };
    if (std::ranges::count_if(body, writes_counter) != 1 || std::ranges::any_of(body, writes_limit)) return 0;

    const Op& sum = *std::ranges::find_if(body, writes_counter);
    if (sum.idiom != Idiom::narrow_sum || sum.in[0] != counter) return 0;
    const auto step = static_cast<i32>(constant_in(program, sum.in[1]).value_or(0));
    return static_cast<u32>(std::max(step, 0));
}

}  // namespace

void mark_counted_loops(Program& program) {
    // A loop inside another is left out: the LoopWatch must see all its rounds, in case the outer one is endless.
    size_t outer_start = program.ops.size();
    for (size_t index = program.ops.size(); index-- > 0;) {
        Op& op = program.ops[index];
        if (op.code != OpCode::branch || op.target > index) continue;
        if (index < outer_start && op.target < index && op.guard == slot::discard) {
            const auto body = std::span(program.ops).subspan(op.target + 1, index - op.target - 1);
            op.counter_step = counter_step(program, program.ops[op.target], body);
        }
        outer_start = std::min<size_t>(outer_start, op.target);
    }
}

}  // namespace warplens::emulator
