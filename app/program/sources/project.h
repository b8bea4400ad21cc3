#pragma once

#include "program/sources/program_source.h"

namespace warplens {

/// A program of several files, with the headers of its own that they include.
struct Project {
    struct File {
        std::string name;  ///< Its path from the root.
        std::string text;
        bool is_source = false;  ///< It is compiled, and not only included.

        bool operator==(const File&) const = default;
    };
    /// What the user has named.
    struct Places {
        std::vector<std::filesystem::path> targets;  ///< Source files and folders.
        std::vector<std::filesystem::path> include_folders;

        bool operator==(const Places&) const = default;
    };

    std::vector<File> files;                   ///< The sources come first.
    std::vector<std::string> include_folders;  ///< From the root.
    std::filesystem::path root;                ///< The folder that holds it all. Empty for one that came in a scene.
    Places places;

    /// Null if it has none of that name.
    [[nodiscard]] const File* file(const std::string& name) const;
    /// The header that `#include "included"` means in the file `from`. Null if it is none of the project's.
    [[nodiscard]] const File* header_for(const std::string& included, const std::string& from) const;
    bool operator==(const Project&) const = default;
};

/// Throws InputError.
Project read_project(const Project::Places& places);

/// The headers of its own that a program includes, by their canonical paths.
std::vector<std::filesystem::path> own_headers_of(const ProgramSource& source);

/// A project whose headers are not on disk as it has them is written to a temporary folder. Throws InputError.
ProgramSource source_of(const Project& project);

/// Whether a name stays inside a project's root.
bool is_inside_root(const std::string& name);

}  // namespace warplens
