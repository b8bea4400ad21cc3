#include "backends/emulator/decode/value_flow.h"

namespace warplens::emulator {

using ptx::Instruction;

ValueFlow::ValueFlow(const ptx::Kernel& kernel)
    : kernel_(kernel), label_at_(kernel.labels), readers_(kernel.registers.size()), writers_(kernel.registers.size()) {
    for (size_t at = 0; at < kernel.code.size(); ++at) {
        const Instruction& instruction = kernel.code[at];
        if (instruction.opcode == "label") label_at_.at(instruction.operands.at(0).index) = at;
        for (const u32 source : instruction.sources()) readers_.at(source).push_back(at);
        for (const u32 result : instruction.results()) writers_.at(result).push_back(at);
    }
}

/// Whether some path from the kernel's start reads the register before anything has written it.
bool ValueFlow::may_be_unset(u32 index) const {
    std::vector<bool> seen(kernel_.code.size());
    std::vector<size_t> starts{0};
    while (!starts.empty()) {
        size_t at = starts.back();
        starts.pop_back();
        for (; at < kernel_.code.size() && !seen[at]; ++at) {
            seen[at] = true;
            const Instruction& instruction = kernel_.code[at];
            if (std::ranges::binary_search(readers_[index], at)) return true;
            if (instruction.opcode == "bra") starts.push_back(label_at_[instruction.operands[0].index]);
            const bool ends = instruction.opcode == "bra" || instruction.opcode == "exit";
            if (!instruction.guard && (ends || std::ranges::binary_search(writers_[index], at))) break;
        }
    }
    return false;
}

/// The register belongs to the first variable of its own function that it is moved into.
Undefined ValueFlow::name_unset(u32 index) const {
    constexpr size_t most_followed = 16;
    std::vector<u32> copies{index};
    for (size_t next = 0; next < std::min(copies.size(), most_followed); ++next) {
        const auto named = kernel_.variables_in_register.find(copies[next]);
        if (named != kernel_.variables_in_register.end())
            return {.line = kernel_.variables[named->second].line, .variable = named->second};
        for (const size_t reader : readers_[copies[next]]) {
            const Instruction& move = kernel_.code[reader];
            if (move.opcode == "mov" && move.operands[0].is_reg() &&
                kernel_.registers[move.operands[0].index].name != "argument")
                copies.push_back(move.operands[0].index);
        }
    }
    return {.line = kernel_.code[readers_[index].front()].line};
}

void ValueFlow::undefine_registers(Builder& builder) const {
    constexpr size_t most_work = 8'000'000;
    static const Instruction start;
    builder.begin(start);
    size_t work = 0;
    for (u32 index = 0; index < readers_.size(); ++index) {
        // A register that is written on some paths only is always moved into the variable's own.
        const bool is_suspect = std::ranges::any_of(readers_[index], [&](size_t at) {
            return kernel_.code[at].in_source && (writers_[index].empty() || kernel_.code[at].opcode == "mov");
        });
        if (!is_suspect) continue;
        if (!writers_[index].empty()) {
            work += kernel_.code.size();
            if (work > most_work || !may_be_unset(index)) continue;
        }
        Op& op = builder.emit(OpCode::undefine);
        op.out[0] = Builder::of_register(index);
        op.target = static_cast<u32>(builder.program().unset_variables.size());
        builder.program().unset_variables.push_back(name_unset(index));
    }
}

/// Setting a bit-field loads its neighbours, masks them with a constant, and adds its own bits with an `or`.
bool ValueFlow::clears_bit_field(size_t index) const {
    const Instruction& mask = kernel_.code[index];
    if (mask.opcode != "and" || !mask.operands.at(1).is_reg() || mask.operands.at(2).is_reg()) return false;
    const auto all_are = [&](const std::vector<size_t>& places, std::string_view opcode) {
        return !places.empty() &&
               std::ranges::all_of(places, [&](size_t at) { return kernel_.code[at].opcode == opcode; });
    };
    const std::vector<size_t>& readers = readers_.at(mask.operands[0].index);
    return all_are(writers_[mask.operands[1].index], "ld") && (all_are(readers, "or") || all_are(readers, "st"));
}

/// Whether the nearest store before or after this one goes through the same pointer, on the same line.
bool ValueFlow::has_sibling(size_t store, i64 direction) const {
    const Instruction& own = kernel_.code[store];
    for (size_t at = store + direction; at < kernel_.code.size(); at += direction) {
        const Instruction& other = kernel_.code[at];
        if (other.line != own.line || other.opcode == "bra") return false;
        if (other.opcode != "st") continue;
        return own.address().is_reg() && other.address().is_reg() && other.address().index == own.address().index &&
               other.address().offset != own.address().offset;
    }
    return false;
}

void ValueFlow::describe(size_t index, std::span<Op> ops) const {
    const Instruction& instruction = kernel_.code[index];
    for (Op& op : ops) {
        op.in_source = instruction.in_source;
        if (op.code == OpCode::access && op.access == AccessKind::write) {
            const bool goes_on = has_sibling(index, 1);
            op.piece = goes_on ? Piece::first : Piece::alone;
            if (has_sibling(index, -1)) op.piece = goes_on ? Piece::middle : Piece::last;
        }
        if ((op.code != OpCode::compute && op.code != OpCode::compute_rounded) || clears_bit_field(index)) continue;
        op.depends = operand_slots(instruction);
        if (instruction.opcode == "mov" && op.depends[1] != slot::discard) op.flow = Flow::all;
        if (instruction.opcode == "selp") op.flow = Flow::select;
    }
}

std::array<Slot, 4> operand_slots(const Instruction& instruction) {
    std::array<Slot, 4> slots{};
    size_t count = 0;
    for (size_t operand = 1; operand < instruction.operands.size(); ++operand) {
        for (const ptx::Operand& part : instruction.operands[operand].parts()) {
            if (count < slots.size()) slots[count++] = part.is_reg() ? Builder::result(part) : slot::lane;
        }
    }
    return slots;
}

void mark_steering(Program& program) {
    std::vector<std::vector<Op*>> writers(program.slots);
    std::vector<Slot> todo;
    for (Op& op : program.ops) {
        for (const Slot out : op.out) {
            if (out != slot::discard) writers[out].push_back(&op);
        }
        if (op.code != OpCode::compute && op.code != OpCode::access) todo.push_back(op.guard);
        if (op.compares) todo.insert(todo.end(), op.in.begin(), op.in.end());
    }
    while (!todo.empty()) {
        const Slot slot = todo.back();
        todo.pop_back();
        if (!writers[slot].empty()) program.steering.push_back(slot);
        for (Op* op : std::exchange(writers[slot], {})) {
            op->steers = true;
            todo.insert(todo.end(), op->in.begin(), op->in.end());
            todo.insert(todo.end(), {op->address, op->guard});
        }
    }
}

}  // namespace warplens::emulator
