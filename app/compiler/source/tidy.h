#pragma once

#include <string>
#include <string_view>

namespace warplens {

/// Undoes what web pages and notebooks do to code: odd spaces, curly quotes, dashes, fences, and %% or ! lines.
/// Every line keeps its number, and strings and comments keep their text.
std::string tidy_source(std::string_view source);

}  // namespace warplens
