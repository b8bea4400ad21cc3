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

ExemptSource exempt_deep_loops(const std::string& source) {
    const SourceSet outlined({.text = source});
    const SourceSet::File& file = outlined.files().back();
    // A checked function is not inlined into an exempt one, so a vector's [] would only get slower.
    const auto names_vector = [](const Token& it) { return it.text.ends_with("vector"); };
    ExemptSource exempt;
    size_t copied = 0;
    for (const Declaration& it : file.declarations) {
        if (it.kind != Declaration::Kind::host_function || deepest_nest(it.body) < 3 || it.names.empty() ||
            std::ranges::any_of(it.tokens, names_vector))
            continue;
        const Token& first = it.tokens[it.specifiers];
        if (first.text == "extern" || !file.outline.is_active(first.line)) continue;
        const auto start = static_cast<size_t>(first.text.data() - file.text.data());
        exempt.text += file.text.substr(copied, start - copied) + "__attribute__((no_sanitize_address)) ";
        copied = start;
        exempt.functions.emplace_back(it.names[0]);
    }
    exempt.text += file.text.substr(copied);
    return exempt;
}

}  // namespace warplens
