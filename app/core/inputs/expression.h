#pragma once

#include <optional>

#include "base/errors.h"

namespace warplens {

using Numbers = std::map<std::string, i64>;

/// Whole-number arithmetic with + - * / and brackets, as lessons write sizes: "(block.x + 2 * RADIUS) * 4".
/// Throws InputError.
i64 evaluate(std::string_view expression, const Numbers& names);

/// Absent where `evaluate` would throw.
std::optional<i64> try_evaluate(std::string_view expression, const Numbers& names);

}  // namespace warplens
