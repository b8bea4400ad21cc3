#include "backends/emulator/decode/unset_registers.h"

#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {
namespace {

std::optional<u32> moved_register(const ptx::Instruction& instruction) {
    const bool moves = instruction.opcode == "mov" && instruction.operands.size() == 2 &&
                       instruction.operands[0].is_reg() && instruction.operands[1].is_reg();
    return moves ? std::optional(instruction.operands[1].index) : std::nullopt;
}

/// Whether some path from the kernel's start moves the register before anything has written it.
bool may_be_unset(const ptx::Kernel& kernel, const std::vector<size_t>& label_at, u32 index) {
    std::vector<bool> seen(kernel.code.size());
    std::vector<size_t> starts{0};
    while (!starts.empty()) {
        size_t at = starts.back();
        starts.pop_back();
        for (; at < kernel.code.size() && !seen[at]; ++at) {
            seen[at] = true;
            const ptx::Instruction& instruction = kernel.code[at];
            if (moved_register(instruction) == index) return true;
            if (instruction.opcode == "bra") starts.push_back(label_at[instruction.operands[0].index]);
            const bool ends = instruction.opcode == "bra" || instruction.opcode == "exit";
            if (!instruction.guard && (ends || std::ranges::count(instruction.results(), index) > 0)) break;
        }
    }
    return false;
}

}  // namespace

UnsetRegisters::UnsetRegisters(const ptx::Kernel& kernel, Builder& builder) : kernel_(kernel), builder_(builder) {
    constexpr size_t most_work = 2'000'000;
    std::vector<size_t> label_at(kernel.labels);
    std::set<u32> candidates;
    for (size_t at = 0; at < kernel.code.size(); ++at) {
        const ptx::Instruction& instruction = kernel.code[at];
        if (instruction.opcode == "label") label_at[instruction.operands[0].index] = at;
        const std::optional<u32> source = moved_register(instruction);
        if (source && instruction.in_source && candidates.size() * kernel.code.size() < most_work)
            candidates.insert(*source);
    }
    const ptx::Instruction start;
    builder.begin(start);
    for (const u32 index : candidates) {
        if (!may_be_unset(kernel, label_at, index)) continue;
        flags_[index] = builder.program().slots++;
        builder.emit(copy_lanes(), flags_[index], {builder.constant(1)});
        // Otherwise it would hold what the block before left, which a replay of this block could not repeat.
        builder.emit(copy_lanes(), Builder::of_register(index), {builder.constant(0)});
    }
    // Flags spread along moves, until no register gains one.
    size_t known = 0;
    while (known != flags_.size()) {
        known = flags_.size();
        for (const ptx::Instruction& instruction : kernel.code) {
            const std::optional<u32> source = moved_register(instruction);
            if (source && flags_.contains(*source) && !flags_.contains(instruction.operands[0].index)) {
                flags_[instruction.operands[0].index] = builder.program().slots++;
            }
        }
    }
    builder.begin(kernel.code.front());
}

void UnsetRegisters::test_sources(const ptx::Instruction& instruction) {
    if (flags_.empty() || !instruction.in_source || moved_register(instruction)) return;
    for (const u32 source : instruction.sources()) {
        const auto flag = flags_.find(source);
        const auto variable = kernel_.variables_in_register.find(source);
        if (flag == flags_.end() || variable == kernel_.variables_in_register.end()) continue;
        Op& note = builder_.emit(OpCode::note_unset);
        note.in[0] = flag->second;
        note.target = variable->second;
    }
}

void UnsetRegisters::update_results(const ptx::Instruction& instruction) {
    if (flags_.empty()) return;
    for (const u32 result : instruction.results()) {
        if (!flags_.contains(result)) continue;
        const std::optional<u32> source = moved_register(instruction);
        builder_.emit(copy_lanes(), flags_.at(result),
                      {source && flags_.contains(*source) ? flags_.at(*source) : builder_.constant(0)});
    }
}

}  // namespace warplens::emulator
