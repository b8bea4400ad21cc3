#pragma once

#include <optional>

#include "compiler/source/source_set.h"

/// Host code is never compiled or run. This folder reads it as text, for the launch and sizes that it makes evident.
namespace warplens::host {

/// Tokens after macro expansion, with operators and dotted names such as grid.x in one piece, and without `std::`.
using Words = std::vector<std::string>;
using Phrase = std::span<const std::string>;

/// Leaves out the lines that #if does. `defines` take the place of the program's own macros.
Words words_of(Tokens tokens, const Outline& outline, const SourceSet& sources,
               const std::map<std::string, std::string>& defines);

size_t closing_of(Phrase words, size_t open);
/// What lies between the bracket at `open` and its partner.
Phrase bracketed(Phrase words, size_t open);
/// The first `word` outside brackets, or the phrase's size.
size_t find_outside(Phrase words, std::string_view word, size_t from = 0);
/// Split at a separator outside brackets.
std::vector<Phrase> parts_of(Phrase words, std::string_view separator = ",");
bool is_name(std::string_view word);

}  // namespace warplens::host
