#include "ptx/passes.h"

namespace warplens::ptx {
namespace {

/// A set of regions. Those from 63 on share a bit, which errs towards "written".
u64 bit_of(u32 region) {
    return u64{1} << std::min(region, 63U);
}

/// The regions that an operand may point into.
u64 targets_of(const Operand& operand, const std::vector<u64>& of_register) {
    u64 targets = operand.is_reg() ? of_register[operand.index] : 0;
    if (operand.kind == Operand::Kind::integer) targets = bit_of(address::region_of(operand.bits));
    for (const Operand& item : operand.items) targets |= targets_of(item, of_register);
    return targets;
}

}  // namespace

void mark_written_buffers(Kernel& kernel) {
    std::vector<u64> of_register(kernel.registers.size());
    std::map<u32, u64> of_storage;
    u64 written = 0;
    u64 escaped = 0;
    for (const Parameter& parameter : kernel.parameters) {
        of_storage[parameter.storage] |= bit_of(parameter.buffer);
        if (!parameter.struct_name.empty()) escaped |= bit_of(parameter.buffer);
    }
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Instruction& instruction : kernel.code) {
            u64 targets = 0;
            if (instruction.is_access()) {
                const Operand& address = instruction.address();
                if (address.kind == Operand::Kind::storage) targets = of_storage[address.index];
                if (instruction.opcode != "ld") {
                    written |= targets_of(address, of_register);
                    escaped |= targets_of(instruction.operands.back(), of_register);
                }
            } else if (instruction.opcode != "setp") {
                for (size_t index = 1; index < instruction.operands.size(); ++index)
                    targets |= targets_of(instruction.operands[index], of_register);
            }
            for (const u32 result : targets == 0 ? std::vector<u32>{} : instruction.results()) {
                changed = changed || (targets & ~of_register[result]) != 0;
                of_register[result] |= targets;
            }
        }
    }
    for (u32 index = 0; index < kernel.regions.size(); ++index) {
        Region& region = kernel.regions[index];
        if (region.space == Space::global)
            region.may_be_written = ((written | (region.is_const ? 0 : escaped)) & bit_of(index)) != 0;
    }
}

}  // namespace warplens::ptx
