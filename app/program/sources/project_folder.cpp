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

namespace {

namespace fs = std::filesystem;

ProjectFolder read_folder(const fs::path& folder) {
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
        if (!is_source_name(path)) {
            if (is_header_name(path)) header_folders.insert(path.parent_path());
            continue;
        }
        const SourceSet outlined({.text = read_text(path, largest_header_bytes)});
        const SourceSet::File& file = outlined.files().back();
        if (file.text.starts_with("// Exported from warplens.")) continue;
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

}  // namespace

bool is_source_name(const fs::path& name) {
    static const std::set<std::string> endings{".cu", ".cpp", ".cc", ".c"};
    return endings.contains(extension_of(name));
}

ProjectFolder sources_in(const std::vector<fs::path>& targets, const std::vector<fs::path>& include_folders) {
    ProjectFolder all;
    for (const fs::path& target : targets) {
        const ProjectFolder part = fs::is_directory(target) ? read_folder(target) : ProjectFolder{{target}};
        all.sources.insert(all.sources.end(), part.sources.begin(), part.sources.end());
        for (const fs::path& folder : part.include_folders) all.include_folders.push_back(fs::absolute(folder));
    }
    for (const fs::path& folder : include_folders) {
        if (!fs::is_directory(folder)) throw InputError(tr("-I {}: there is no such folder", folder.string()));
        all.include_folders.push_back(fs::absolute(folder));
    }
    return all;
}

}  // namespace warplens
