#pragma once

#include "compiler/source/tokens.h"
#include "program/runtime/host.h"

namespace warplens {

/// Fills in what a file's text says of the call on `site.line`: its arguments, and whether its result is used. A call
/// that a macro hides keeps none of that. `code` is the file's tokens without spaces and comments. Of several such
/// calls on one line, `earlier` have been made before this one.
void read_call(std::span<const Token> code, CallSite& site, size_t earlier);

/// Whether the line calls a function that takes a FILE*.
bool calls_file_function(std::span<const Token> code, int line);

/// The calls of CUDA's functions that start on the line, with their arguments.
std::vector<CallSite> cuda_calls(std::span<const Token> code, SourceLine line);

/// The array that a line reads, or writes, by an index. Empty unless there is just one.
std::string indexed_array(std::span<const Token> code, int line, bool is_write);

}  // namespace warplens
