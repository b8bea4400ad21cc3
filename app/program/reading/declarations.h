#pragma once

#include "core/scalar.h"

namespace warplens::host {

/// The type of the elements of each pointer, array and variable that the text declares with a built-in type.
/// A name that it declares with two types has none.
std::map<std::string, std::optional<Scalar>> declared_types(std::string_view text);

}  // namespace warplens::host
