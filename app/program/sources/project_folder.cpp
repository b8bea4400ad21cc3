#include "program/sources/project_folder.h"

#include <map>
#include <set>

#include "base/errors.h"
#include "base/files.h"
#include "base/text_file.h"
#include "compiler/source/includes.h"
#include "compiler/source/source_set.h"
#include "program/sources/program_source.h"

namespace warplens {

ProjectFolder read_project(const std::filesystem::path& folder) {
    namespace fs = std::filesystem;
    static const std::set<std::string> endings{".cu", ".cpp", ".cc", ".c"};
    static const std::set<std::string> made_by_builds{"build", "cmakefiles", "debug", "release", "x64"};
    std::map<fs::path, bool> defines_main;
    std::set<fs::path> header_folders;
    std::set<std::string> included;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied), end;
         entry != end; ++entry) {
        const fs::path& path = entry->path();
        const std::string name = lower_case(path.filename().string());
        if (name.starts_with('.') || made_by_builds.contains(name)) entry.disable_recursion_pending();
        if (name.starts_with('.') || !entry->is_regular_file()) continue;
        if (!endings.contains(extension_of(path))) {
            if (is_header_name(path)) header_folders.insert(path.parent_path());
            continue;
        }
        const SourceSet outlined({.text = read_text(path, largest_header_bytes)});
        const SourceSet::File& file = outlined.files().back();
        defines_main[path] = std::ranges::any_of(file.declarations, [&](const Declaration& it) {
            return it.is_function && it.names[0] == "main" && file.outline.is_active(it.tokens[0].line);
        });
        for (const Directive& directive : file.outline.directives()) {
            if (directive.name == "include") included.insert(fs::path(included_name(directive)).filename().string());
        }
    }
    ProjectFolder project{.include_folders = {header_folders.begin(), header_folders.end()}};
    std::vector<std::string> mains;
    for (const auto& [path, is_main] : defines_main) {
        if (included.contains(path.filename().string())) continue;
        project.sources.insert(is_main ? project.sources.begin() : project.sources.end(), path);
        if (is_main) mains.push_back(path.lexically_relative(folder).string());
    }
    if (mains.empty()) throw InputError(tr("no source file in {} has a main function", folder.string()));
    if (mains.size() > 1)
        throw InputError(
            tr("{} holds several programs: {}. Name the files of one", folder.string(), abridged(listed(mains), 300)));
    return project;
}

}  // namespace warplens
