#include "compiler/source/unset_probes.h"

#include "base/text.h"
#include "compiler/source/tokens.h"

namespace warplens {
namespace {

/// The warning is on the variable's first use, so its declaration is the mention before that. Null if none fits.
const Token* declaration_of(std::string_view name, int used_on, const std::vector<Token>& code) {
    const Token* latest = nullptr;
    for (size_t at = 1; at + 1 < code.size() && code[at].line <= used_on; ++at) {
        if (code[at].text != name) continue;
        const Token& before = code[at - 1];
        const bool follows_type = before.kind == TokenKind::word && before.text != "return";
        const bool ends_declarator = code[at + 1].text == ";" || code[at + 1].text == ",";
        if (code[at].line == used_on) return follows_type && ends_declarator ? &code[at] : latest;
        latest = ends_declarator ? &code[at] : nullptr;
    }
    return latest;
}

}  // namespace

std::string add_unset_probes(std::string_view source, const std::vector<Diagnostic>& warnings) {
    std::vector<Token> code = tokenize(source);
    std::erase_if(code, [](const Token& token) { return !token.is_code(); });
    std::map<size_t, std::string, std::greater<>> probes;
    for (const Diagnostic& warning : warnings) {
        const std::string words = warning.message;
        const std::vector<std::string_view> parts = split(words, '"');
        if (parts.size() != 3 || parts[2] != " is used before its value is set") continue;
        if (const Token* name = declaration_of(parts[1], warning.line, code)) {
            probes[name->text.data() + name->text.size() - source.data()] =
                fmt::format(", *warplens_at_{0} = warplens_keep(&{0})", parts[1]);
        }
    }
    std::string probed(source);
    for (const auto& [place, probe] : probes) probed.insert(place, probe);
    return probed;
}

}  // namespace warplens
