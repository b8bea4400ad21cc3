#include "compiler/ptx/module.h"

#include <set>

namespace warplens::ptx {
namespace {

bool has_result(const Instruction& instruction) {
    static const std::set<std::string_view> without{"st",   "red",  "bra",    "label", "call",      "ret",       "exit",
                                                    "trap", "stop", "membar", "fence", "nanosleep", "assertfail"};
    if (instruction.opcode == "bar" || instruction.opcode == "barrier") return instruction.has("red");
    return !instruction.operands.empty() && !without.contains(instruction.opcode);
}

void collect(const Operand& operand, std::vector<u32>& registers) {
    if (operand.is_reg()) registers.push_back(operand.index);
    for (const Operand& item : operand.items) collect(item, registers);
}

}  // namespace

std::optional<Scalar> type_named(std::string_view name) {
    if (name == "pred") return Scalar::u8;
    if (name == "f16") return Scalar::u16;
    if (name == "f16x2") return Scalar::u32;
    if (name.empty()) return std::nullopt;
    std::string spelled(name);
    if (spelled[0] == 'b') spelled[0] = 'u';
    if (spelled[0] == 's') spelled[0] = 'i';
    return scalar_named(spelled);
}

std::optional<Space> space_named(std::string_view directive) {
    if (directive == ".global") return Space::global;
    if (directive == ".shared") return Space::shared;
    if (directive == ".const") return Space::constant;
    if (directive == ".local") return Space::local;
    if (directive == ".param") return Space::parameter;
    return std::nullopt;
}

std::vector<Scalar> Instruction::types() const {
    std::vector<Scalar> found;
    for (const std::string& modifier : modifiers) {
        if (const auto type = type_named(modifier)) found.push_back(*type);
    }
    return found;
}

std::vector<u32> Instruction::results() const {
    std::vector<u32> registers;
    if (has_result(*this)) collect(operands[0], registers);
    return registers;
}

std::vector<u32> Instruction::sources() const {
    std::vector<u32> registers;
    for (size_t index = has_result(*this) ? 1 : 0; index < operands.size(); ++index)
        collect(operands[index], registers);
    return registers;
}

std::string Instruction::mnemonic() const {
    std::string text = opcode;
    for (const std::string& modifier : modifiers) text += "." + modifier;
    return text;
}

InputError malformed() {
    return InputError{tr("the PTX is malformed: check the operands and types of any inline asm")};
}

}  // namespace warplens::ptx
