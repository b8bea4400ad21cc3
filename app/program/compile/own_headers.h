#pragma once

#include "program/compile/build_inputs.h"
#include "program/sources/program_source.h"

namespace warplens {

/// Finds the headers that a program may include from its own folders, and shows them to the compiler decoded and
/// tidied, as its main file is.
///
/// Most need no change, and the compiler reads them where they lie. A folder that leads to one that does is shown as a
/// mirror: a folder of links to its files, with tidied copies among them.
class OwnHeaders {
public:
    /// Reads them, and notes in `inputs` every place at which it looks. It follows each #include, whatever #if is round
    /// it.
    OwnHeaders(const ProgramSource& source, BuildInputs& inputs);

    /// Makes the links of link_name in the build's folder, and the mirrors. Throws InputError.
    void lay_out(const std::filesystem::path& build_folder) const;

    /// Where those that it has found really lie, apart from any that an absolute path names.
    [[nodiscard]] std::set<std::filesystem::path> files() const;
    /// Whether some file of the program names that header.
    [[nodiscard]] bool is_named(const std::string& header) const { return names_.contains(header); }

    /// Tidied, and with each absolute #include leading through the link to the root, and the others spelled as on disk.
    [[nodiscard]] std::string for_compiler(std::string_view text) const;

private:
    /// A path from one of ProgramSource::folders.
    struct Place {
        size_t folder = 0;
        std::filesystem::path path;
    };

    void follow_includes(std::string_view text, const std::optional<Place>& beside);
    void visit(const Place& place);
    /// Windows takes backslashes, and letters of either case.
    std::string spelled_on_disk(const std::string& name, const std::optional<Place>& beside);
    [[nodiscard]] std::string through_root_link(std::string_view tidied) const;

    std::vector<std::filesystem::path> folders_;
    std::vector<size_t> searched_;  ///< The folders in which an #include looks, apart from those of libraries.
    BuildInputs& inputs_;
    std::set<std::string> names_;
    std::map<std::string, std::string, std::less<>> respelled_;
    /// For each folder, the headers that it leads to: the real place of each, and the path that was taken.
    std::vector<std::map<std::filesystem::path, std::filesystem::path>> found_;
    std::vector<Place> unread_;
    std::map<std::filesystem::path, std::string>
        tidied_;  ///< By real place, those that the compiler cannot take as they are.
};

}  // namespace warplens
