#include "emulator/unset_registers.h"

#include "emulator/lanes.h"

namespace warplens::emulator {
namespace {

std::optional<u32> moved_register(const ptx::Instruction& instruction) {
    const bool moves = instruction.opcode == "mov" && instruction.operands.size() == 2 &&
                       instruction.operands[0].is_reg() && instruction.operands[1].is_reg();
    return moves ? std::optional(instruction.operands[1].index) : std::nullopt;
}

}  // namespace

UnsetRegisters::UnsetRegisters(const ptx::Kernel& kernel, Builder& builder) : kernel_(kernel), builder_(builder) {
    std::vector<bool> written(kernel.registers.size());
    for (const ptx::Instruction& instruction : kernel.code) {
        for (const u32 result : instruction.results()) written[result] = true;
    }
    for (size_t known = ~size_t{0}; std::exchange(known, flags_.size()) != flags_.size();) {
        for (const ptx::Instruction& instruction : kernel.code) {
            for (const u32 source : instruction.in_source ? instruction.sources() : std::vector<u32>{}) {
                if (!written[source]) flags_.try_emplace(source, builder.constant(1));
            }
            const std::optional<u32> source = moved_register(instruction);
            if (source && flags_.contains(*source) && !flags_.contains(instruction.operands[0].index))
                flags_[instruction.operands[0].index] = builder.program().slots++;
        }
    }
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
    for (const u32 result : flags_.empty() ? std::vector<u32>{} : instruction.results()) {
        if (!flags_.contains(result)) continue;
        const std::optional<u32> source = moved_register(instruction);
        builder_.emit(copy_lanes(), flags_.at(result),
                      {source && flags_.contains(*source) ? flags_.at(*source) : builder_.constant(0)});
    }
}

}  // namespace warplens::emulator
