#pragma once

#include "program/reading/value.h"

namespace warplens::host {

/// The known effect of a function of CUDA or the standard library. Absent for any other function.
/// `target` is the variable that the first argument names, for the calls that set a pointer.
std::optional<Value> call_library(const std::string& name, const std::vector<Value>& arguments, Value& target);

/// Absent unless both are known.
std::optional<double> product(std::optional<double> a, std::optional<double> b);
Value allocate(std::optional<double> bytes);

/// One name for a type: its last word, or for an integer of several words, such as `unsigned char`, all that matter.
std::string type_name(WordSpan type);

/// The bytes of a type that C++ or CUDA defines, spelled as one or more words.
std::optional<double> size_of_built_in(WordSpan type);

}  // namespace warplens::host
