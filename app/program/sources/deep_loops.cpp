#include "program/sources/deep_loops.h"

#include "compiler/source/source_set.h"

namespace warplens {
namespace {

size_t deepest_nest(Tokens body) {
    std::vector<int> open_loops;  // The depth of braces at which each stands.
    int braces = 0;
    int brackets = 0;
    size_t deepest = 0;
    for (const Token& token : body) {
        brackets += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
        if (brackets > 0) continue;
        braces += static_cast<int>(token.text == "{") - static_cast<int>(token.text == "}");
        if (token.text == "for" || token.text == "while") open_loops.push_back(braces);
        if (token.text == ";" || token.text == "}") std::erase_if(open_loops, [&](int it) { return it >= braces; });
        deepest = std::max(deepest, open_loops.size());
    }
    return deepest;
}

}  // namespace

bool has_deep_host_loops(const std::string& source) {
    const SourceSet outlined({.text = source});
    return std::ranges::any_of(outlined.files().back().declarations, [](const Declaration& it) {
        return it.kind == Declaration::Kind::host_function && deepest_nest(it.body) >= 3;
    });
}

}  // namespace warplens
