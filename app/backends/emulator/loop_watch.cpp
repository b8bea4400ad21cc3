#include "backends/emulator/loop_watch.h"

namespace warplens::emulator {

bool LoopWatch::has_same_registers(const Warp& warp, const Program& program) {
    const auto differs = [&](size_t index) {
        const Row& now = warp.registers[program.steering[index]];
        for (const u32 lane : Lanes{lanes_}) {
            if (now[lane] != registers_[index][lane]) return true;
        }
        return false;
    };
    for (size_t index = 0; index < registers_.size(); ++index) {
        if (!differs(index)) continue;
        last_different_ = index;
        return false;
    }
    return true;
}

void LoopWatch::note_state(const Warp& warp, const Program& program, const Op& branch, Mask lanes, u64 changes) {
    branch_ = outermost_ = &branch;
    lanes_ = lanes;
    changes_ = changes;
    is_waiting_ = has_repeated_ = false;
    registers_.clear();
    for (const Slot slot : program.steering) registers_.push_back(warp.registers[slot]);
}

}  // namespace warplens::emulator
