#include <algorithm>
#include <charconv>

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

/// Code that is copied from a book or a web page may bring its line numbers along: "12 ", "12. ", "12: " or "12 | ".
/// They are known by counting up in ones at the start of most lines, which the rows of no table in a program do.
std::string without_line_numbers(std::string_view source) {
    // A header may hold nothing but a table's values, and those may well count up.
    if (source.find_first_of(";#") == std::string_view::npos) return std::string(source);
    std::string stripped;
    size_t filled = 0;
    size_t counting = 0;
    size_t alone = 0;  // A web page may put each number on a line of its own.
    std::optional<u32> previous;
    for (const std::string_view line : split(source, '\n')) {
        const std::string words = plain(line.substr(0, 16));
        const size_t start = std::min(words.find_first_not_of(" \t"), words.size());
        u32 number = 0;
        const bool is_numbered =
            std::from_chars(words.data() + start, words.data() + words.size(), number).ec == std::errc{};
        std::string_view rest = line;
        const bool is_next = is_numbered && (!previous || (number > *previous && number <= *previous + 4));
        if (is_next) {
            rest.remove_prefix(
                std::min(rest.find_first_not_of("0123456789", rest.find_first_of("0123456789")), rest.size()));
            if (rest.starts_with(" |")) rest.remove_prefix(1);
            if (rest.find_first_of(".:|") == 0) rest.remove_prefix(1);
        }
        const bool is_value =
            trimmed(rest.substr(std::min(rest.find_first_not_of("0123456789fFuUlL"), rest.size()))).starts_with(',');
        if (is_next && !is_value) {
            counting += !previous || number == *previous + 1 ? 1 : 0;
            previous = number;
            alone += trimmed(rest).empty() ? 1 : 0;
        }
        filled += trimmed(line).empty() ? 0 : 1;
        stripped.append(rest).append("\n");
    }
    stripped.pop_back();
    return counting >= 2 && 4 * counting >= 3 * (filled - std::min(alone, filled - counting)) ? stripped
                                                                                              : std::string(source);
}

bool is_notebook_line(std::string_view line) {
    return std::ranges::any_of(std::array{"%%", "```", "%load_ext", "!nvcc", "!./", "!nvidia-smi", "!nvprof", "!pip"},
                               [&](const char* start) { return trimmed(line).starts_with(start); });
}

}  // namespace

std::string tidy_source(std::string_view pasted) {
    const std::string source = without_line_numbers(pasted);
    std::string code;
    std::set<int> open_lines;  // Those that end inside a raw string.
    bool is_in_raw_string = false;
    for (const Token& token : tokenize(source)) {
        const bool is_verbatim = token.kind == TokenKind::literal || token.kind == TokenKind::comment;
        code += is_verbatim ? std::string(token.text) : plain(token.text);
        is_in_raw_string = (is_in_raw_string || token.text.starts_with("R\"")) && token.text.ends_with('\n');
        if (is_in_raw_string) open_lines.insert(token.line);
    }
    std::string tidied;
    int number = 0;
    for (const std::string_view line : split(code, '\n')) {
        const bool starts_in_string = open_lines.contains(number);
        const bool ends_in_string = open_lines.contains(++number);
        // A space after a line's closing backslash would end a macro early.
        if (starts_in_string || !is_notebook_line(line))
            tidied += ends_in_string ? line : line.substr(0, line.find_last_not_of(" \t\r") + 1);
        tidied += '\n';
    }
    return tidied;
}

}  // namespace warplens
