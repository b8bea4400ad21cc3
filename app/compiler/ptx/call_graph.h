#pragma once

#include <map>
#include <set>

#include "compiler/ptx/module.h"

namespace warplens::ptx {

/// `call (results), callee, (arguments)`, where either list may be missing.
struct Call {
    explicit Call(const Instruction& instruction);

    std::vector<Operand> results;
    std::string callee;
    std::optional<Operand> pointer;  ///< In place of `callee`, for a virtual call or one through a function pointer.
    std::vector<Operand> arguments;
};

/// What a pointer to a function holds. It is the same in every kernel, and lies in no region.
u64 function_address(std::string_view symbol);

/// Which functions of a module can call which.
class CallGraph {
public:
    explicit CallGraph(const Module& module);

    /// Through a pointer, a call can reach each function whose address is taken and whose parameters fit.
    [[nodiscard]] std::vector<const Function*> callees(const Function& caller, const Call& call) const;
    [[nodiscard]] bool is_pointed_at(const Function& function) const { return pointed_at_.contains(function.name); }
    bool is_recursive(const Function& function);

private:
    const Module& module_;
    std::set<std::string> pointed_at_;
    std::map<const Function*, bool> recursive_;
};

}  // namespace warplens::ptx
