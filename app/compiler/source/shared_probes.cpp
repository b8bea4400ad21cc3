#include "compiler/source/shared_probes.h"

#include <fmt/format.h>

#include "compiler/source/tokens.h"

namespace warplens {

std::string add_shared_probes(std::string_view source, std::string_view prefix) {
    std::string probed;
    std::vector<std::string_view> names;
    std::string_view previous;
    std::string_view last_word;
    int function_depth = 0;
    int nesting = 0;
    int macro_line = 0;
    int probes = 0;
    bool declaring = false;

    for (const Token& token : tokenize(source)) {
        probed += token.text;
        if (token.kind == TokenKind::directive) macro_line = token.line;
        if (token.line == macro_line && token.text == "\\") ++macro_line;
        if (!token.is_code() || token.line == macro_line) continue;

        const std::string_view text = token.text;
        if (text == "{" && (function_depth > 0 || previous == ")" || previous == "const")) ++function_depth;
        if (text == "}" && function_depth > 0) --function_depth;
        if (text == "__shared__" && function_depth > 0) declaring = true;
        previous = text;
        if (!declaring) continue;

        if (text == "(" || text == "[") ++nesting;
        if (text == ")" || text == "]") --nesting;
        if (nesting > 0) continue;
        if (token.kind == TokenKind::word && !text.starts_with("__")) last_word = text;
        if (text == "," || text == ";") names.push_back(last_word);
        if (text != ";") continue;
        for (const std::string_view name : names) {
            probed += fmt::format(" [[maybe_unused]] auto* {}{}_{} = &{};", prefix, name, probes++, name);
        }
        names.clear();
        declaring = false;
    }
    return probed;
}

}  // namespace warplens
