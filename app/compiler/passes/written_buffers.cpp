// Follows each pointer through the registers, to see which arrays a kernel may write.

#include "compiler/passes/passes.h"

namespace warplens::ptx {
namespace {

/// A set of things to point into: first the kernel's parameters, then its regions.
/// Those from 63 on share a bit, which errs towards "written".
using Targets = u64;

class PointerFlow {
public:
    explicit PointerFlow(const Kernel& kernel) : kernel_(kernel), of_register_(kernel.registers.size()) {
        for (size_t index = 0; index < kernel.parameters.size(); ++index) {
            const Parameter& parameter = kernel.parameters[index];
            if (!parameter.is_pointer) continue;
            of_argument_[parameter.storage] |= of_parameter(index);
            if (!parameter.struct_name.empty()) escaped_ |= of_parameter(index);
        }
        // A loop carries pointers backwards, so the code is gone through until nothing new is learnt.
        bool learnt = true;
        while (learnt) {
            learnt = false;
            for (const Instruction& instruction : kernel.code) learnt |= follow(instruction);
        }
    }

    static Targets of_parameter(size_t index) { return Targets{1} << std::min<size_t>(index, 63); }
    [[nodiscard]] Targets of_region(u32 region) const { return of_parameter(kernel_.parameters.size() + region); }

    /// A pointer that was stored in memory can no longer be followed, and only `const` then rules out a write.
    [[nodiscard]] bool may_be_written(Targets target, bool is_const) const {
        return (written_ & target) != 0 || (!is_const && (escaped_ & target) != 0);
    }

private:
    [[nodiscard]] Targets targets_of(const Operand& operand) const {
        Targets targets = operand.is_reg() ? of_register_[operand.index] : 0;
        if (operand.kind == Operand::Kind::integer) targets = of_region(address::region_of(operand.bits));
        for (const Operand& item : operand.items) targets |= targets_of(item);
        return targets;
    }

    /// Returns whether some register may now point into more than before.
    bool follow(const Instruction& instruction) {
        Targets targets = 0;
        if (instruction.is_access()) {
            const Operand& address = instruction.address();
            if (address.kind == Operand::Kind::storage) targets = of_argument_[address.index];
            if (instruction.opcode != "ld") {
                written_ |= targets_of(address);
                escaped_ |= targets_of(instruction.operands.back());
            }
        } else if (instruction.opcode != "setp") {
            for (size_t index = 1; index < instruction.operands.size(); ++index)
                targets |= targets_of(instruction.operands[index]);
        }
        if (targets == 0) return false;

        bool learnt = false;
        for (const u32 result : instruction.results()) {
            learnt |= (targets & ~of_register_[result]) != 0;
            of_register_[result] |= targets;
        }
        return learnt;
    }

    const Kernel& kernel_;
    std::vector<Targets> of_register_;
    std::map<u32, Targets> of_argument_;
    Targets written_ = 0;
    Targets escaped_ = 0;
};

}  // namespace

void mark_written_buffers(Kernel& kernel) {
    const PointerFlow flow(kernel);
    for (size_t index = 0; index < kernel.parameters.size(); ++index) {
        Parameter& parameter = kernel.parameters[index];
        parameter.may_write = flow.may_be_written(PointerFlow::of_parameter(index), parameter.points_to_const);
    }
    for (u32 index = 0; index < kernel.regions.size(); ++index) {
        Region& region = kernel.regions[index];
        // The compiler's own constants, such as the zeros of `return {};`, have a $ in their names.
        const bool is_literal = region.symbol.find('$') != std::string::npos;
        if (region.space == Space::global)
            region.may_be_written = !is_literal && flow.may_be_written(flow.of_region(index), region.is_const);
    }
}

}  // namespace warplens::ptx
