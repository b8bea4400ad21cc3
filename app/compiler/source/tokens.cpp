#include "compiler/source/tokens.h"

#include <algorithm>
#include <cctype>

namespace warplens {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool in_word(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || c == '_' || byte >= 0x80;
}

template <class Predicate>
size_t run_length(std::string_view text, Predicate belongs) {
    return static_cast<size_t>(std::find_if_not(text.begin() + 1, text.end(), belongs) - text.begin());
}

size_t literal_length(std::string_view text) {
    size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
}

/// As in R"x(any text)x". 0 if the text starts with no such string.
size_t raw_string_length(std::string_view text) {
    constexpr size_t longest_opening = 20;
    if (!text.starts_with("R\"")) return 0;
    const size_t open = text.substr(0, longest_opening).find('(');
    if (open == std::string_view::npos) return 0;
    const std::string closing = ")" + std::string(text.substr(2, open - 2)) + '"';
    return std::min(text.find(closing, open), text.size()) + closing.size();
}

Token first_token(std::string_view text) {
    const auto take = [&](TokenKind kind, size_t length) { return Token{kind, text.substr(0, length)}; };
    const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    if (blank(text[0])) return take(TokenKind::space, run_length(text, blank));
    if (text.starts_with("//")) return take(TokenKind::comment, text.find('\n'));
    if (text.starts_with("/*")) return take(TokenKind::comment, std::min(text.find("*/", 2), text.size()) + 2);
    if (text[0] == '"' || text[0] == '\'') return take(TokenKind::literal, literal_length(text));
    if (const size_t length = raw_string_length(text)) return take(TokenKind::literal, length);
    if (text[0] == '#') return take(TokenKind::directive, run_length(text, in_word));
    if (is_digit(text[0])) {
        return take(TokenKind::number, run_length(text, [](char c) { return in_word(c) || c == '.' || c == '\''; }));
    }
    if (in_word(text[0])) return take(TokenKind::word, run_length(text, in_word));
    const bool doubled =
        text.size() > 1 && text[1] == '=' && std::string_view("=!<>+-*/%&|^").find(text[0]) != std::string_view::npos;
    return take(TokenKind::symbol, doubled ? 2 : 1);
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
    std::vector<Token> tokens;
    int line = 1;
    while (!source.empty()) {
        Token token = first_token(source);
        source.remove_prefix(token.text.size());
        // A comment or a run of spaces that spans lines becomes one token for each line.
        while (!token.text.empty()) {
            const size_t length = std::min(token.text.find('\n'), token.text.size() - 1) + 1;
            tokens.push_back({token.kind, token.text.substr(0, length), line});
            if (token.text[length - 1] == '\n') ++line;
            token.text.remove_prefix(length);
        }
    }
    return tokens;
}

bool has_main(std::string_view source) {
    return source.find("main") != std::string_view::npos &&
           std::ranges::count(tokenize(source), "main", &Token::text) > 0;
}

}  // namespace warplens
