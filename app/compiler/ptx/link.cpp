#include "compiler/ptx/link.h"

#include <fmt/format.h>

namespace warplens::ptx {
namespace {

using NewNames = std::map<std::string, std::string>;

void rename_symbol(std::string& symbol, const NewNames& names) {
    if (const auto found = names.find(symbol); found != names.end()) symbol = found->second;
}

/// nvcc gives static variables names of their own, but each file numbers its string literals and tables from 0.
NewNames names_for_clashes(const Module& module, const Module& other) {
    NewNames names;
    for (const auto& [symbol, storage] : other.variables) {
        const auto known = module.variables.find(symbol);
        if (known != module.variables.end() && !known->second.is_extern && !storage.is_extern &&
            (known->second.initial != storage.initial || known->second.bytes != storage.bytes))
            names[symbol] = fmt::format("{}$linked{}", symbol, module.variables.size());
    }
    return names;
}

/// From the other module's number for a file to the joint one.
std::map<int, int> join_files(Module& module, const Module& other) {
    std::map<int, int> numbers;
    for (const auto& [number, path] : other.files) {
        const auto known = std::ranges::find(module.files, path, &decltype(module.files)::value_type::second);
        const int next = module.files.empty() ? 1 : module.files.rbegin()->first + 1;
        numbers[number] = known != module.files.end() ? known->first : next;
        module.files[numbers[number]] = path;
    }
    return numbers;
}

}  // namespace

void link_into(Module& module, DebugInfo& debug, Module other) {
    DebugInfo other_debug = read_debug_info(other);
    const NewNames names = names_for_clashes(module, other);
    std::map<int, int> files = join_files(module, other);
    for (auto& [symbol, function] : other.functions) {
        for (Instruction& instruction : function.body) {
            instruction.file = files[instruction.file];
            for (SourcePlace& call : instruction.inlined_at) call.file = files[call.file];
            for (Operand& operand : instruction.operands) rename_symbol(operand.name, names);
        }
    }
    for (auto& [symbol, storage] : other.variables) {
        rename_symbol(storage.name, names);
        for (Relocation& relocation : storage.relocations) rename_symbol(relocation.symbol, names);
        const auto [entry, is_new] = module.variables.try_emplace(storage.name, storage);
        if (entry->second.is_extern && !storage.is_extern) entry->second = storage;
    }
    for (auto& [symbol, function] : other_debug.functions) {
        for (DebugVariable& variable : function.variables) variable.file = files[variable.file];
    }
    for (auto& [symbol, variable] : other_debug.globals) variable.file = files[variable.file];
    module.functions.merge(other.functions);
    module.sections.merge(other.sections);
    debug.functions.merge(other_debug.functions);
    debug.globals.merge(other_debug.globals);
}

}  // namespace warplens::ptx
