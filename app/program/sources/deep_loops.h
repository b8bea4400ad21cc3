#pragma once

#include <string>
#include <vector>

namespace warplens {

/// A source whose host functions with three loops inside each other, as a matrix product has, are exempt from
/// AddressSanitizer. Its test of each access keeps such loops from being vectorised, which makes them 25 times as slow.
struct ExemptSource {
    std::string text;
    std::vector<std::string> functions;
};

ExemptSource exempt_deep_loops(const std::string& source);

}  // namespace warplens
