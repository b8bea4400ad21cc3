#pragma once

#include "compiler/source/source_set.h"

/// A kernel may include the toolkit's headers and files beside its source, and nothing else.
namespace warplens {

/// Whether the name ends as a header's does.
bool is_header_name(const std::filesystem::path& name);

/// Reads the headers that the code includes from `folder` itself into Code::headers. This is the only place where a
/// program's #include opens a file of the user's, and scene files never use it. Throws InputError.
void gather_headers(Code& code, const std::filesystem::path& folder);

/// The same, for headers that are in memory. `find` gives the text for a name in an #include, if there is one.
void gather_headers(Code& code, const std::function<std::optional<std::string>(const std::string& name)>& find);

enum class IncludeKind : u8 {
    own,       ///< One of Code::headers.
    toolkit,   ///< NVRTC may open it.
    standard,  ///< The prelude stands in for it, or only the host needs it.
    foreign,   ///< Skipped unread.
};

IncludeKind kind_of_include(const std::string& name, const Code& code);

/// Spoils whatever the compiler could take for a directive that reads a file, however it is spelled or hidden, except
/// on the `approved` lines.
void disarm_includes(std::string& text, const std::set<int>& approved);

}  // namespace warplens
