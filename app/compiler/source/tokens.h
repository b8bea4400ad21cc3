#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/basics.h"

namespace warplens {

enum class TokenKind : u8 { space, comment, word, number, literal, directive, symbol };

/// A piece of CUDA C++. The tokens of a text cover it without gaps, and none spans two lines.
struct Token {
    TokenKind kind = TokenKind::space;
    std::string_view text;
    int line = 1;

    explicit operator std::string_view() const { return text; }
    [[nodiscard]] bool is_code() const { return kind != TokenKind::space && kind != TokenKind::comment; }
};

using Tokens = std::span<const Token>;

std::vector<Token> tokenize(std::string_view source);

/// Whether the code has a main function.
bool has_main(std::string_view source);

}  // namespace warplens
