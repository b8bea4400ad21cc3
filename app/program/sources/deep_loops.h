#pragma once

#include <string>

namespace warplens {

/// Whether a host function of that source has three loops inside each other, as a matrix product has.
bool has_deep_host_loops(const std::string& source);

}  // namespace warplens
