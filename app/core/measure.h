#pragma once

#include <optional>
#include <string>

#include "base/basics.h"

namespace warplens {

/// What a number measures, by the words of its name. The first three are in the order of the axes.
enum class Measure : u8 { width, height, depth, count, channels };

/// `path` is a parameter's name, or a member's as in `size.width`.
std::optional<Measure> measure_named(const std::string& path);

}  // namespace warplens
