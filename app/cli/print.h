#pragma once

#include <fmt/format.h>

#include "base/text.h"

namespace warplens::cli {

/// All of our own reports go through here, since they quote what users' files and kernels say.
template <class... Values>
void print_to(std::FILE* stream, fmt::format_string<Values...> pattern, Values&&... values) {
    fmt::print(stream, "{}", printable(fmt::format(pattern, std::forward<Values>(values)...)));
}

template <class... Values>
void print_out(fmt::format_string<Values...> pattern, Values&&... values) {
    print_to(stdout, pattern, std::forward<Values>(values)...);
}

}  // namespace warplens::cli
