#pragma once

#include <string>
#include <string_view>

namespace warplens {

/// NVRTC leaves a function's __shared__ arrays out of the debug information. This appends a pointer to each, on the
/// same line and named by `prefix`, the array's name and a number. The pointer's type gives the array's.
std::string add_shared_probes(std::string_view source, std::string_view prefix);

}  // namespace warplens
