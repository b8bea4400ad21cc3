#pragma once

#include <array>
#include <string_view>

#include "model/scene.h"

/// The short notations of the command line. Each throws InputError with what it expected.
namespace warplens {

/// "16", "16,16", "16x16" or "(16, 16)".
Dim3 parse_dimensions(std::string_view text);

/// A number, or a buffer such as "f32[4,8]=iota".
Argument parse_argument(std::string_view text);

/// The text that parse_argument turns back into this.
std::string format_argument(const Argument& argument);

/// Sets the element count from rows and columns (0 rows for one dimension), within the limits.
void set_extent(Shape& shape, i64 rows, i64 columns);

/// "NAME=VALUE" as its two sides.
std::pair<std::string, std::string> parse_assignment(std::string_view text, char separator = '=');

constexpr std::array<std::string_view, 4> order_names{"in-order", "reversed", "random", "lane-by-lane"};
WarpOrder parse_order(std::string_view text);

}  // namespace warplens
