#include <numeric>

#include "backends/emulator/decode/lanes.h"
#include "backends/emulator/decode/rewriting.h"

namespace warplens::emulator {

std::vector<u32> count_writers(const Program& program) {
    std::vector<u32> writers(program.slots);
    for (const Op& op : program.ops) {
        for (const Slot out : op.out) writers[out] += out == slot::discard ? 0 : 1;
    }
    return writers;
}

void drop_ops(Program& program, const std::vector<bool>& dropped) {
    std::vector<u32> new_place;
    std::vector<Op> kept;
    for (size_t index = 0; index < program.ops.size(); ++index) {
        new_place.push_back(static_cast<u32>(kept.size()));
        if (!dropped[index]) kept.push_back(program.ops[index]);
    }
    new_place.push_back(static_cast<u32>(kept.size()));
    for (Op& op : kept) {
        if (op.code == OpCode::branch) op.target = new_place[op.target];
    }
    program.ops = std::move(kept);
}

void drop_needless_checks(Program& program) {
    std::vector<bool> dropped;
    dropped.reserve(program.ops.size());
    for (const Op& op : program.ops) {
        const bool checks_divisor = op.code == OpCode::check_integers && op.fault == IntegerFault::division_by_zero;
        dropped.push_back(checks_divisor && constant_in(program, op.in[1]).value_or(0) != 0);
    }
    drop_ops(program, dropped);
}

void fold_copies(Program& program) {
    const std::vector<u32> writers = count_writers(program);
    // A copy can go when nothing else writes its target, and nothing at all writes its source.
    std::vector<Slot> source(program.slots);
    std::iota(source.begin(), source.end(), 0);
    std::vector<bool> dropped(program.ops.size());
    for (size_t index = 0; index < program.ops.size(); ++index) {
        const Op& op = program.ops[index];
        dropped[index] = is_plain_copy(op) && writers[op.out[0]] == 1 && writers[source[op.in[0]]] == 0;
        if (dropped[index]) source[op.out[0]] = source[op.in[0]];
    }
    drop_ops(program, dropped);
    for (Op& op : program.ops) for_inputs(op, [&](Slot& in) { in = source[in]; });
}

}  // namespace warplens::emulator
