// What the debug build's instructions stand for in the source.

#include <algorithm>
#include <functional>

#include <ranges>
#include "base/text.h"
#include "compiler/passes/passes.h"

namespace warplens::ptx {
namespace {

using Passes = std::function<bool(const Instruction&)>;

/// Marks each register that is computed from a marked one, by instructions that pass the mark on.
void spread_forwards(const Kernel& kernel, std::vector<bool>& marked, const Passes& passes) {
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Instruction& it : kernel.code) {
            if (!passes(it) || std::ranges::none_of(it.sources(), [&](u32 source) { return marked[source]; })) continue;
            for (const u32 result : it.results()) {
                changed |= !marked[result];
                marked[result] = true;
            }
        }
    }
}

/// Likewise for each register that a marked one is computed from.
void spread_backwards(const Kernel& kernel, std::vector<bool>& marked, const Passes& passes) {
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Instruction& it : std::views::reverse(kernel.code)) {
            if (!passes(it) || std::ranges::none_of(it.results(), [&](u32 result) { return marked[result]; })) continue;
            for (const u32 source : it.sources()) {
                changed |= !marked[source];
                marked[source] = true;
            }
        }
    }
}

bool holds_variable(const Kernel& kernel, u32 index, Scalar type) {
    const auto [first, last] = kernel.variables_in_register.equal_range(index);
    return std::any_of(first, last, [&](const auto& entry) { return kernel.variables[entry.second].type == type; });
}

/// PTX multiplies signed and unsigned numbers alike. As in C++, what is computed from an unsigned one is unsigned,
/// until an int is given it.
std::vector<bool> unsigned_registers(const Kernel& kernel) {
    std::vector<bool> marked(kernel.registers.size());
    for (const auto& [index, variable] : kernel.variables_in_register)
        marked[index] = holds_variable(kernel, index, Scalar::u32) && !holds_variable(kernel, index, Scalar::i32);
    spread_forwards(kernel, marked, [&](const Instruction& it) {
        return among(it.opcode, {"mov", "add", "sub", "mul", "xor", "or", "and", "shl", "shr"}) &&
               it.operands[0].is_reg() && !holds_variable(kernel, it.operands[0].index, Scalar::i32);
    });
    return marked;
}

/// The registers whose values go into an address.
std::vector<bool> address_registers(const Kernel& kernel) {
    std::vector<bool> marked(kernel.registers.size());
    for (const Instruction& it : kernel.code) {
        if (it.is_access() && it.address().is_reg()) marked[it.address().index] = true;
    }
    spread_backwards(kernel, marked, [](const Instruction& it) {
        return among(it.opcode, {"mov", "add", "sub", "mul", "shl", "selp", "cvta"});
    });
    return marked;
}

}  // namespace

void find_assignments(Kernel& kernel) {
    std::vector<std::vector<const Instruction*>> writers(kernel.registers.size());
    for (const Instruction& it : kernel.code) {
        for (const u32 result : it.results()) writers[result].push_back(&it);
    }
    // Where two ways join, as in `c ? i - 1 : i`, each moves its value into one register. The debug information calls
    // that register i's, which it is on one way only. It is never needed: each value was assigned where it was made.
    for (const auto& [index, variable] : kernel.variables_in_register) {
        const auto copies_it = [&](const Instruction* it) {
            if (it->opcode != "mov" || !it->operands[1].is_reg()) return false;
            const auto [first, last] = kernel.variables_in_register.equal_range(it->operands[1].index);
            return std::any_of(first, last, [&](const auto& entry) { return entry.second == variable; });
        };
        if (writers[index].size() < 2 || std::ranges::none_of(writers[index], copies_it))
            kernel.assigned_by_register.emplace(index, variable);
    }
}

std::set<size_t> decisions(const Kernel& kernel) {
    std::set<u32> guards;
    for (const Instruction& it : kernel.code) {
        if (it.opcode == "bra" && it.guard) guards.insert(it.guard->index);
    }
    // Debug PTX negates the condition of every if and loop, and branches on the result.
    std::set<size_t> found;
    for (size_t index = 0; index < kernel.code.size(); ++index) {
        const Instruction& it = kernel.code[index];
        if (it.in_source && it.mnemonic() == "not.pred" && guards.contains(it.operands.at(0).index))
            found.insert(index);
    }
    return found;
}

std::set<size_t> loop_steps(const Kernel& kernel) {
    std::set<u32> targets;
    for (const Instruction& it : kernel.code) {
        if (it.opcode == "bra") targets.insert(it.operands[0].index);
    }
    std::set<size_t> found;
    for (const auto& [start, end] : kernel.loops()) {
        size_t first = end;
        for (size_t index = end - 1;
             index > start && kernel.code[index].opcode != "bra" && !kernel.code[index].is_access(); --index) {
            const Instruction& it = kernel.code[index];
            if (it.opcode != "label") first = index;
            if (it.opcode != "label" || !targets.contains(it.operands[0].index)) continue;
            if (first < end) found.insert(first);
            break;
        }
    }
    return found;
}

std::set<size_t> widened_products(const Kernel& kernel) {
    const std::vector<bool> in_address = address_registers(kernel);
    std::vector<bool> is_widened(kernel.registers.size());
    for (const Instruction& it : kernel.code) {
        if (it.opcode != "cvt" || it.modifiers.back() != "s32" || !it.operands.at(1).is_reg()) continue;
        const Scalar to = it.types().at(0);
        if ((size_of(to) == 8 || is_float(to)) && !in_address[it.operands[0].index])
            is_widened[it.operands[1].index] = true;
    }
    if (std::ranges::count(is_widened, true) == 0) return {};
    spread_backwards(kernel, is_widened, [](const Instruction& it) {
        return among(it.opcode, {"mov", "add", "sub", "mul", "div", "neg", "selp"});
    });
    const std::vector<bool> is_unsigned = unsigned_registers(kernel);
    std::set<size_t> found;
    for (size_t index = 0; index < kernel.code.size(); ++index) {
        const Instruction& it = kernel.code[index];
        if (it.in_source && it.opcode == "mul" && it.has("lo") && it.has("s32") && is_widened[it.operands[0].index] &&
            std::ranges::none_of(it.sources(), [&](u32 source) { return is_unsigned[source]; }))
            found.insert(index);
    }
    return found;
}

}  // namespace warplens::ptx
