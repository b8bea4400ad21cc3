#include "program/native/call_text.h"
#include <set>

namespace warplens {
namespace {

bool is_one_of(const Token& token, std::string_view letters) {
    return token.text.size() == 1 && letters.find(token.text[0]) != std::string_view::npos;
}

/// The bracket that closes the one at `open`, or the end.
size_t closer_of(Tokens code, size_t open) {
    int depth = 0;
    for (size_t at = open; at < code.size(); ++at) {
        if (is_one_of(code[at], "([{")) ++depth;
        if (is_one_of(code[at], ")]}") && --depth == 0) return at;
    }
    return code.size();
}

std::string text_of(Tokens code) {
    std::string text;
    for (size_t at = 0; at < code.size(); ++at) {
        if (at > 0 && code[at - 1].text.end() != code[at].text.begin()) text += ' ';
        text += code[at].text;
    }
    return text;
}

/// The first variable, with the members that follow it: d_a in `(void**)&d_a`, h in `h.data() + 4`, m.rows in
/// `&m.rows[0]`.
std::string variable_in(Tokens code) {
    size_t at = 0;
    while (at < code.size()) {
        const size_t closer = code[at].text == "(" ? closer_of(code, at) : 0;
        if (closer > 0 && closer + 1 < code.size() && code[closer - 1].text == "*") {
            at = closer + 1;
        } else if (code[at].text.ends_with("_cast") || code[at].text == "thrust") {
            while (at < code.size() && code[at].text != "(") ++at;
        } else if (code[at].kind != TokenKind::word) {
            ++at;
        } else {
            break;
        }
    }
    std::string name;
    while (at < code.size() && code[at].kind == TokenKind::word) {
        name += code[at++].text;
        while (at < code.size() && code[at].text == "[") at = closer_of(code, at) + 1;
        const bool is_arrow = at + 1 < code.size() && code[at].text == "-" && code[at + 1].text == ">";
        const size_t member = at + (is_arrow ? 2 : 1);
        if (member >= code.size() || (!is_arrow && code[at].text != ".") ||
            (member + 1 < code.size() && code[member + 1].text == "("))
            break;
        name += is_arrow ? "->" : ".";
        at = member;
    }
    return name;
}

void read_arguments(Tokens code, size_t open, CallSite& site) {
    const size_t end = closer_of(code, open);
    size_t start = open + 1;
    for (size_t at = start; at <= end && at < code.size(); ++at) {
        if (is_one_of(code[at], "([{")) {
            at = closer_of(code, at);
        } else if (at == end || code[at].text == ",") {
            site.arguments.push_back(text_of(code.subspan(start, at - start)));
            site.names.push_back(variable_in(code.subspan(start, at - start)));
            start = at + 1;
        }
    }
}

/// A library allocates for `thrust::device_vector<int> v(100);`, and v is the name.
void read_declaration(Tokens code, CallSite& site) {
    const auto line = std::ranges::equal_range(code, site.line.line, {}, &Token::line);
    const auto vector = std::ranges::find_if(line, [](const Token& token) { return token.text.ends_with("_vector"); });
    const auto after = std::find_if(vector, line.end(), [](const Token& token) { return is_one_of(token, "(={;"); });
    site.names = {after != line.end() && std::prev(after)->kind == TokenKind::word ? std::string(std::prev(after)->text)
                                                                                   : "temporary"};
}

}  // namespace

void read_call(Tokens code, CallSite& site, size_t earlier) {
    if (site.in_library) {
        if (site.function.find("alloc") != std::string::npos) read_declaration(code, site);
        return;
    }
    // The compiler may charge a call to any of the lines that it spans.
    constexpr int most_lines = 12;
    const bool is_launch = site.function == "cudaLaunchKernel";
    std::vector<size_t> calls;
    const auto first = std::ranges::lower_bound(code, site.line.line - most_lines, {}, &Token::line);
    for (auto at = static_cast<size_t>(first - code.begin());
         at + 3 < code.size() && code[at].line <= site.line.line + (is_launch && calls.empty() ? 3 : 0); ++at) {
        // cudaMallocHost is a template that calls cudaHostAlloc.
        const bool is_named =
            code[at].text == site.function || (code[at].text == "cudaMallocHost" && site.function == "cudaHostAlloc");
        const bool ends_chevrons =
            at >= 2 && code[at].text == ">" && code[at - 1].text == ">" && code[at - 2].text == ">";
        if (!(is_launch ? ends_chevrons : is_named) || code[at + 1].text != "(") continue;
        const size_t closer = closer_of(code, at + 1);
        if (closer == code.size() || code[closer].line < site.line.line) continue;
        calls.push_back(at);
    }
    if (calls.empty()) return;
    // Calls on one line are made from left to right, unless something between them branches.
    const auto branches = [](const Token& it) {
        return it.text == "if" || it.text == "else" || it.text == "?" || it.text == "case";
    };
    if (calls.size() > 1 &&
        std::ranges::any_of(std::ranges::equal_range(code, site.line.line, {}, &Token::line), branches))
        return;
    const size_t found = calls[earlier % calls.size()];
    read_arguments(code, found + 1, site);
    if (is_launch) return;
    site.function = code[found].text;
    site.line.line = code[found].line;
    const size_t after = closer_of(code, found + 1) + 1;
    const bool starts_statement = found > 0 && (is_one_of(code[found - 1], ";{})") || code[found - 1].text == "else");
    site.is_checked = !starts_statement || after >= code.size() || code[after].text != ";";
}

bool calls_file_function(Tokens code, int line) {
    static const std::set<std::string_view> functions{"fscanf", "fprintf", "fread", "fwrite", "fgets",
                                                      "fgetc",  "fputs",   "fputc", "fseek",  "fclose"};
    return std::ranges::any_of(std::ranges::equal_range(code, line, {}, &Token::line),
                               [](const Token& word) { return functions.contains(word.text); });
}

std::vector<CallSite> cuda_calls(Tokens code, SourceLine line) {
    std::vector<CallSite> calls;
    for (const Token& word : std::ranges::equal_range(code, line.line, {}, &Token::line)) {
        const auto open = static_cast<size_t>(&word - code.data()) + 1;
        if (!word.text.starts_with("cuda") || open == code.size() || code[open].text != "(") continue;
        calls.push_back({.line = line, .function = std::string(word.text)});
        read_arguments(code, open, calls.back());
    }
    return calls;
}

std::string indexed_array(Tokens code, int line, bool is_write) {
    const auto on_line = std::ranges::equal_range(code, line, {}, &Token::line);
    const Tokens words(on_line.begin(), on_line.end());
    std::set<std::string_view> names;
    for (size_t at = 0; at + 1 < words.size(); ++at) {
        if (words[at].kind != TokenKind::word || words[at + 1].text != "[") continue;
        if (at > 0 && words[at - 1].text == "&") continue;
        size_t after = at + 1;
        while (after < words.size() && words[after].text == "[") after = closer_of(words, after) + 1;
        const bool is_assigned = after + 1 < words.size() && words[after].text == "=" && words[after + 1].text != "=";
        if (is_assigned == is_write) names.insert(words[at].text);
    }
    return names.size() == 1 ? std::string(*names.begin()) : "";
}

}  // namespace warplens
