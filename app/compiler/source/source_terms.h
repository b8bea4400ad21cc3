#pragma once

#include <map>
#include <string>

#include "compiler/source/tokens.h"

/// Finds expressions in a line of source, and fills in the values of their names. Nothing is computed here.
namespace warplens {

/// A piece of an expression, and what stands for it once names are filled in.
struct Term {
    std::string written;
    std::string filled;
};

using Values = std::map<std::string, std::string>;

class SourceTerms {
public:
    /// `source` must outlive this.
    explicit SourceTerms(std::string_view source);

    /// The right side of `name = ...`. Empty when the line has none.
    [[nodiscard]] std::vector<Term> value_of(int line, std::string_view name, const Values& values) const;
    /// What stands in `array[...]`. Empty when the line has no such subscript, or several that differ.
    [[nodiscard]] std::vector<Term> subscript(int line, std::string_view array, const Values& values) const;
    /// The condition of the line's if, for or while. Empty when it has none, or also has a ?: to confuse it with.
    [[nodiscard]] std::vector<Term> condition(int line, const Values& values) const;
    [[nodiscard]] bool is_loop(int line) const;

private:
    /// From token `first` to the semicolon, comma or closing bracket that ends the expression.
    [[nodiscard]] std::vector<Term> expression(size_t first, const Values& values) const;
    [[nodiscard]] std::pair<size_t, size_t> tokens_of(int line) const;

    std::vector<Token> tokens_;  ///< Without spaces and comments.
};

std::string written_text(const std::vector<Term>& terms);
std::string filled_text(const std::vector<Term>& terms);

}  // namespace warplens
