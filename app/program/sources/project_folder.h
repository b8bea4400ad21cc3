#pragma once

#include <filesystem>
#include <vector>

namespace warplens {

/// What a folder and those under it hold of one program.
/// Whether it ends as the name of a file that is compiled.
bool is_source_name(const std::filesystem::path& name);

struct ProjectFolder {
    std::vector<std::filesystem::path> sources;  ///< The one with main comes first.
    std::vector<std::filesystem::path> include_folders;
};

/// It leaves out what a build or an export has made, and a source that another includes. Throws InputError unless
/// exactly one has a main. `targets` are such folders, and source files.
ProjectFolder sources_in(const std::vector<std::filesystem::path>& targets,
                         const std::vector<std::filesystem::path>& include_folders);

}  // namespace warplens
