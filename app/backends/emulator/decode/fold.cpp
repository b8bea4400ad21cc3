#include <numeric>

#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {

void fold_copies(Program& program) {
    std::vector<u32> writers(program.slots);
    for (const Op& op : program.ops) {
        for (const Slot out : op.out) ++writers[out];
    }
    // A copy can go when nothing else writes its target, and nothing at all writes its source.
    std::vector<Slot> source(program.slots);
    std::iota(source.begin(), source.end(), 0);
    std::vector<bool> dropped(program.ops.size());
    for (size_t index = 0; index < program.ops.size(); ++index) {
        const Op& op = program.ops[index];
        dropped[index] = op.code == OpCode::compute && op.compute == copy_lanes() && op.guard == slot::discard &&
                         op.out[0] != slot::discard && writers[op.out[0]] == 1 && writers[source[op.in[0]]] == 0;
        if (dropped[index]) source[op.out[0]] = source[op.in[0]];
    }
    std::vector<u32> new_place;
    std::vector<Op> kept;
    for (size_t index = 0; index < program.ops.size(); ++index) {
        new_place.push_back(static_cast<u32>(kept.size()));
        if (!dropped[index]) kept.push_back(program.ops[index]);
    }
    new_place.push_back(static_cast<u32>(kept.size()));
    for (Op& op : kept) {
        for (Slot& in : op.in) in = source[in];
        op.address = source[op.address];
        op.guard = source[op.guard];
        if (op.code == OpCode::branch) op.target = new_place[op.target];
    }
    program.ops = std::move(kept);
}

}  // namespace warplens::emulator
