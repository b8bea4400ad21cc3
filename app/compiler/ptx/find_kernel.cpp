#include "base/text.h"
#include "compiler/ptx/kernel.h"

namespace warplens::ptx {

std::string find_kernel(const Module& module, const DebugInfo& debug, const std::string& name) {
    const size_t qualifier = name.rfind("::");
    const std::string bare = qualifier == std::string::npos ? name : name.substr(qualifier + 2);
    std::vector<std::string> names;
    std::vector<std::string> matches;
    for (const auto& [symbol, function] : module.functions) {
        if (!function.is_kernel) continue;
        if (symbol == name) return symbol;
        names.push_back(debug.name_of(symbol));
        if (name.empty() || names.back() == bare || names.back().starts_with(bare + "<")) matches.push_back(symbol);
    }
    if (matches.size() == 1) return matches.front();
    if (names.empty()) {
        throw InputError(
            tr("the file has no __global__ function to launch. For a template, give --kernel 'name<float>'"));
    }
    if (name.empty()) throw InputError(tr("the file has the kernels {}: choose one with --kernel", listed(names)));
    if (matches.empty()) throw InputError(tr("there is no kernel '{}'. The file has {}", name, listed(names)));
    throw InputError(tr("several kernels are called '{}': choose among {}", name, listed(matches)));
}

}  // namespace warplens::ptx
