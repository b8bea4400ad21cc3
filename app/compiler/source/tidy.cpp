#include <algorithm>

#include "base/text.h"
#include "compiler/source/source_set.h"

namespace warplens {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 19> lookalikes{{
    {"\u00A0", " "},  {"\u2002", " "},  {"\u2003", " "}, {"\u2007", " "}, {"\u2009", " "},
    {"\u202F", " "},  {"\u3000", " "},  {"\u200B", ""},  {"\u00AD", ""},  {"\uFEFF", ""},
    {"\u201C", "\""}, {"\u201D", "\""}, {"\u2018", "'"}, {"\u2019", "'"}, {"\u2013", "-"},
    {"\u2212", "-"},  {"\u2217", "*"},  {"\f", " "},     {"\v", " "},
}};

std::string plain(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const auto* const match =
            std::ranges::find_if(lookalikes, [&](const auto& pair) { return text.starts_with(pair.first); });
        result += match == lookalikes.end() ? text.substr(0, 1) : match->second;
        text.remove_prefix(match == lookalikes.end() ? 1 : match->first.size());
    }
    return result;
}

bool is_notebook_line(std::string_view line) {
    return std::ranges::any_of(std::array{"%%", "```", "%load_ext", "!nvcc", "!./", "!nvidia-smi", "!nvprof", "!pip"},
                               [&](const char* start) { return trimmed(line).starts_with(start); });
}

}  // namespace

std::string tidy_source(std::string_view source) {
    std::string code;
    for (const Token& token : tokenize(source)) {
        const bool is_verbatim = token.kind == TokenKind::literal || token.kind == TokenKind::comment;
        code += is_verbatim ? std::string(token.text) : plain(token.text);
    }
    std::string tidied;
    for (const std::string_view line : split(code, '\n')) {
        // A space after a line's closing backslash would end a macro early.
        if (!is_notebook_line(line)) tidied += line.substr(0, line.find_last_not_of(" \t\r") + 1);
        tidied += '\n';
    }
    return tidied;
}

}  // namespace warplens
