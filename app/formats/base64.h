#pragma once

#include <string>
#include <string_view>

namespace warplens {

/// In lines of 120 characters.
std::string to_base64(std::string_view bytes);
/// Passes over anything that is not a digit of the code.
std::string from_base64(std::string_view text);

}  // namespace warplens
