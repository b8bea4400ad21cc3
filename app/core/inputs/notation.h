#pragma once

#include "core/arguments.h"
#include "core/launch_config.h"

/// The short notations of the command line. Each throws InputError with what it expected.
namespace warplens {

/// "16", "16,16", "16x16" or "(16, 16)".
Dim3 parse_dimensions(std::string_view text);

/// A number, a buffer such as "f32[4,8]=iota", or a pointer into another argument's buffer such as "@a+4".
Argument parse_argument(std::string_view text);

/// The text that parse_argument turns back into this.
std::string format_argument(const Argument& argument);

/// Sets the element count from rows and columns (0 rows for one dimension), within the limits.
void set_extent(Shape& shape, i64 rows, i64 columns);

/// "NAME=VALUE" as its two sides.
std::pair<std::string, std::string> parse_assignment(std::string_view text);

/// "ARRAY:INDEX" as the array's name and the index.
std::pair<std::string, i64> parse_element(std::string_view text);

WarpOrder parse_order(std::string_view text);

}  // namespace warplens
