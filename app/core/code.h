#pragma once

#include <map>
#include <string>

namespace warplens {

/// A source file, with all that compiling it needs.
struct Code {
    std::string file_name;
    std::string text;
    std::string kernel;  ///< Empty for the file's only kernel.
    std::map<std::string, std::string> defines;
    std::map<std::string, std::string> headers;  ///< The text of the program's own headers, by name.
    bool operator==(const Code&) const = default;
};

}  // namespace warplens
