#pragma once

#include <map>
#include <set>

#include "base/text.h"
#include "core/code.h"

namespace warplens {

struct DeviceCode {
    Code code;                                  ///< With the same line numbers as the program.
    std::vector<Message> notes;                 ///< What was set aside or skipped.
    std::set<std::string> host_names;           ///< The functions and variables that only the host has.
    std::map<std::string, int> host_constants;  ///< The kept types and constants, with their lines; 0 in a header.
    std::vector<std::pair<int, int>> function_lines;  ///< The first and last of each device function in the file.
};

/// Stands before each constexpr host function that is kept. kernels/support/prelude.h defines it.
constexpr std::string_view constexpr_mark = "WARPLENS_CONSTEXPR ";

/// Throws InputError for a program over the limits.
void require_within_limits(const Code& program);

/// Blanks everything in a program that its kernels do not need. Throws InputError for a program over the limits.
DeviceCode extract_device_code(const Code& program);

}  // namespace warplens
