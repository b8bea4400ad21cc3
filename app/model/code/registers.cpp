#include "model/code/registers.h"

namespace warplens::model {
namespace {

using ptx::Instruction;
using ptx::Operand;

u32 zero_bits_of(const Instruction& instruction, const std::vector<RegisterFacts>& facts) {
    const auto of = [&](size_t index) -> u32 {
        const Operand& operand = instruction.operands.at(index);
        if (operand.is_reg()) return facts[operand.index].zero_bits;
        return operand.kind == Operand::Kind::integer ? std::countr_zero(operand.bits) : 0;
    };
    const std::string& name = instruction.opcode;
    if (name == "mov" || name == "cvt") return of(1);
    if (name == "add" || name == "sub" || name == "or") return std::min(of(1), of(2));
    if (name == "and") return std::max(of(1), of(2));
    if (name == "shl") return of(1) + static_cast<u32>(instruction.operands.at(2).bits % 64);
    if (instruction.has("hi")) return 0;
    if (name == "mul") return of(1) + of(2);
    return name == "mad" ? std::min(of(1) + of(2), of(3)) : 0;
}

bool result_varies(const Instruction& instruction, const std::vector<RegisterFacts>& facts) {
    const auto is_lanes_own = [](const Operand& operand) {
        return operand.name.starts_with("%tid") || operand.name.starts_with("%lane");
    };
    return instruction.opcode == "atom" || instruction.space == Space::local ||
           std::ranges::any_of(instruction.operands, is_lanes_own) ||
           std::ranges::any_of(inputs_of(instruction), [&](u32 input) { return facts[input].varies; });
}

bool result_is_data(const Instruction& instruction, const std::vector<RegisterFacts>& facts) {
    if (instruction.is_access()) return instruction.address().kind != Operand::Kind::storage;
    return std::ranges::any_of(instruction.sources(), [&](u32 input) { return facts[input].is_data; });
}

}  // namespace

std::vector<u32> inputs_of(const Instruction& instruction) {
    std::vector<u32> inputs = instruction.sources();
    if (instruction.guard) inputs.push_back(instruction.guard->index);
    return inputs;
}

std::vector<RegisterFacts> register_facts(const Flow& flow, size_t registers) {
    std::vector<RegisterFacts> facts(registers);
    std::vector<const Instruction*> todo;
    for (const BasicBlock& block : flow.blocks) {
        for (const Instruction& instruction : block.code) {
            for (const u32 result : instruction.results()) facts[result].writers.push_back(&instruction);
            for (const u32 input : inputs_of(instruction)) facts[input].readers.push_back(&instruction);
            todo.push_back(&instruction);
        }
        if (block.branch) facts[inputs_of(*block.branch).at(0)].readers.push_back(&*block.branch);
    }
    // Each fact starts at its best, and only gets worse.
    for (size_t next = 0; next < todo.size(); ++next) {
        const Instruction& instruction = *todo[next];
        for (const u32 result : instruction.results()) {
            RegisterFacts& known = facts[result];
            const u32 zero_bits = std::min(known.zero_bits, zero_bits_of(instruction, facts));
            const bool varies = known.varies || result_varies(instruction, facts);
            const bool is_data = known.is_data || result_is_data(instruction, facts);
            if (zero_bits == known.zero_bits && varies == known.varies && is_data == known.is_data) continue;
            known.is_data = is_data;
            known.zero_bits = zero_bits;
            known.varies = varies;
            todo.insert(todo.end(), known.readers.begin(), known.readers.end());
        }
    }
    return facts;
}

}  // namespace warplens::model
