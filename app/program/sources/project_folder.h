#pragma once

#include <filesystem>
#include <vector>

namespace warplens {

/// What a folder and those under it hold of one program.
struct ProjectFolder {
    std::vector<std::filesystem::path> sources;  ///< The one with main comes first.
    std::vector<std::filesystem::path> include_folders;
};

/// It leaves out what a build has made, and a source that another includes. Throws InputError unless exactly one has a
/// main.
ProjectFolder read_project(const std::filesystem::path& folder);

}  // namespace warplens
