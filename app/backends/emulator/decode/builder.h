#pragma once

#include <initializer_list>

#include "backends/emulator/decode/program.h"

namespace warplens::emulator {

/// Collects the ops of a program. One PTX instruction may become several, which all take its guard and line.
class Builder {
public:
    Builder(const ptx::Kernel& kernel, const LaunchConfig& launch);

    void begin(const ptx::Instruction& instruction);
    [[nodiscard]] const ptx::Instruction& instruction() const { return *instruction_; }
    /// The instruction's type modifiers.
    [[nodiscard]] const std::vector<Scalar>& types() const { return types_; }
    [[noreturn]] void refuse(const Message& what) const;

    Slot constant(u64 bits);
    /// `type` says what a floating-point literal is converted to.
    Slot source(const ptx::Operand& operand, Scalar type);
    Slot source(size_t operand, Scalar type) { return source(instruction_->operands.at(operand), type); }
    [[nodiscard]] static Slot result(const ptx::Operand& operand) {
        return operand.is_reg() ? of_register(operand.index) : slot::discard;
    }
    [[nodiscard]] Slot result() const { return result(instruction_->operands.at(0)); }
    [[nodiscard]] static Slot of_register(u32 index) { return slot::first_free + index; }

    Op& emit(OpCode code);
    void emit(Compute compute, Slot out, std::initializer_list<Slot> in, int rounding = FE_TONEAREST);
    /// Computes into a temporary, which lives until the next instruction begins.
    Slot compute(Compute compute, std::initializer_list<Slot> in, int rounding = FE_TONEAREST);
    /// The usual case: the first operand is computed from the others.
    void emit_plain(Compute compute, Scalar type);

    Program& program() { return program_; }

private:
    Slot special(const std::string& name);
    Slot temporary();

    LaunchConfig launch_;
    Program program_;
    const ptx::Instruction* instruction_ = nullptr;
    std::vector<Scalar> types_;
    std::map<u64, Slot> constants_;
    std::vector<Slot> temporaries_;
    size_t temporaries_used_ = 0;
};

/// Each decodes one family of instructions, and returns false for any other. The instruction must have a type.
bool decode_integer(Builder& builder);
bool decode_bits(Builder& builder);
bool decode_float(Builder& builder);
bool decode_comparison(Builder& builder);
bool decode_conversion(Builder& builder);
bool decode_half(Builder& builder);

/// Makes the op of a float sum or product leave what it has rounded off in the upper half of its lane, and take that in
/// again. A long sum in a register is then as good as one of doubles.
void keep_precision(const ptx::Instruction& instruction, Op& op);

/// Pieces of those that half precision shares. Each Compute is null where the instruction is of another kind.
Compute float_operation(const std::string& name, Scalar type);
Compute comparison(std::string_view name, Scalar type);
Compute integer_rounding(const ptx::Instruction& instruction, Scalar type);
void convert_float(Builder& builder, Slot value, Scalar to, Scalar from);

/// What .ftz does to a float operand, and what .ftz and .sat do to a float result. Otherwise just `value`.
Slot flushed(Builder& builder, Slot value, Scalar type);
Slot finished(Builder& builder, Slot value, Scalar type);
int rounding_of(const ptx::Instruction& instruction);

}  // namespace warplens::emulator
