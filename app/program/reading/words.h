#pragma once

#include "compiler/source/source_set.h"

/// Reads host code as text, without compiling or running it, for the launches and sizes that can be known from it.
namespace warplens::host {

/// Tokens after macro expansion, with operators and dotted names such as grid.x in one piece, and without `std::`.
using Words = std::vector<std::string>;
using WordSpan = std::span<const std::string>;

/// Leaves out the lines that #if does. `defines` take the place of the program's own macros.
Words words_of(Tokens tokens, const Outline& outline, const SourceSet& sources,
               const std::map<std::string, std::string>& defines);

/// Of text that has no macros.
Words words_of(std::string_view text);

/// The first `word` outside brackets, or the phrase's size.
size_t find_outside(WordSpan words, std::string_view word, size_t from = 0);
/// Split at a separator outside brackets.
std::vector<WordSpan> parts_of(WordSpan words, std::string_view separator = ",");
bool mentions(WordSpan words, std::string_view word);
bool is_name(std::string_view word);
bool is_assignment(std::string_view word);

}  // namespace warplens::host
