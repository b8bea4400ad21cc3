#pragma once

#include "backends/emulator/decode/builder.h"

namespace warplens::emulator {

/// Works out from the code what UndefinedValues needs to follow values while it runs.
class ValueFlow {
public:
    explicit ValueFlow(const ptx::Kernel& kernel);

    /// Starts the program with an op for each variable that is declared without a value, as in `int sum; sum += x;`.
    /// Debug PTX leaves its register unwritten on some path.
    void undefine_registers(Builder& builder) const;

    /// Completes the ops that the kernel's instruction `index` has become.
    void describe(size_t index, std::span<Op> ops) const;

private:
    [[nodiscard]] bool may_be_unset(u32 index) const;
    [[nodiscard]] Undefined name_unset(u32 index) const;
    [[nodiscard]] bool clears_bit_field(size_t index) const;
    [[nodiscard]] bool has_sibling(size_t store, i64 direction) const;

    const ptx::Kernel& kernel_;
    std::vector<size_t> label_at_;
    std::vector<std::vector<size_t>> readers_;  ///< By register.
    std::vector<std::vector<size_t>> writers_;
};

/// The registers that a computation reads, in order. An operand that is no register has a slot that holds no data.
std::array<Slot, 4> operand_slots(const ptx::Instruction& instruction);

/// Sets Op::steers and Program::steering.
void mark_steering(Program& program);

}  // namespace warplens::emulator
