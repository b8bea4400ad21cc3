#include "compiler/ptx/call_graph.h"

#include <algorithm>

#include "base/text.h"

namespace warplens::ptx {

Call::Call(const Instruction& instruction) {
    std::vector<Operand>* next_list = &results;
    for (const Operand& operand : instruction.operands) {
        if (operand.kind == Operand::Kind::list) {
            *next_list = operand.items;
        } else if (next_list == &results) {
            callee = operand.name;
            if (operand.is_reg()) pointer = operand;
            next_list = &arguments;
        }
    }
}

u64 function_address(std::string_view symbol) {
    constexpr u64 below_allocations = (u64{1} << 44) - 16;
    return std::stoull(digest(symbol), nullptr, 16) & below_allocations;
}

CallGraph::CallGraph(const Module& module) : module_(module) {
    const auto note = [&](const std::string& symbol) {
        const auto function = module.functions.find(symbol);
        if (function != module.functions.end() && !function->second.is_kernel) pointed_at_.insert(symbol);
    };
    for (const auto& [name, variable] : module.variables) {
        for (const Relocation& relocation : variable.relocations) note(relocation.symbol);
    }
    for (const auto& [name, function] : module.functions) {
        for (const Instruction& instruction : function.body) {
            if (instruction.opcode == "mov") note(instruction.operands.back().name);
        }
    }
}

std::vector<const Function*> CallGraph::callees(const Function& caller, const Call& call) const {
    std::vector<const Function*> found;
    if (const auto named = module_.functions.find(call.callee); named != module_.functions.end())
        found.push_back(&named->second);
    if (!call.pointer) return found;

    for (const std::string& symbol : pointed_at_) {
        const Function& callee = module_.functions.at(symbol);
        const auto is_as_large = [&](const Operand& actual, u32 formal) {
            return caller.storage.at(actual.index).bytes == callee.storage.at(formal).bytes;
        };
        if (std::ranges::equal(call.arguments, callee.parameters, is_as_large) &&
            std::ranges::equal(call.results, callee.results, is_as_large))
            found.push_back(&callee);
    }
    return found;
}

bool CallGraph::is_recursive(const Function& function) {
    if (const auto known = recursive_.find(&function); known != recursive_.end()) return known->second;
    std::set<const Function*> seen;
    std::vector todo{&function};
    while (!todo.empty()) {
        const Function* current = todo.back();
        todo.pop_back();
        for (const Instruction& instruction : current->body) {
            if (instruction.opcode != "call") continue;
            for (const Function* callee : callees(*current, Call(instruction))) {
                if (seen.insert(callee).second) todo.push_back(callee);
            }
        }
    }
    recursive_[&function] = seen.contains(&function);
    return seen.contains(&function);
}

}  // namespace warplens::ptx
