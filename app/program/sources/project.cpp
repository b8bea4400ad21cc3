#include "program/sources/project.h"

#include "base/files.h"
#include "base/text_file.h"
#include "program/compile/own_headers.h"
#include "program/sources/project_folder.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

fs::path common_folder(const std::vector<fs::path>& files) {
    fs::path folder = files.front().parent_path();
    for (const fs::path& file : files) {
        while (!is_inside_root(file.lexically_relative(folder))) folder = folder.parent_path();
    }
    return folder;
}

bool has_headers_on_disk(const Project& project) try {
    return !project.root.empty() && std::ranges::all_of(project.files, [&](const Project::File& it) {
        return it.is_source || read_text(project.root / it.name, largest_header_bytes) == it.text;
    });
} catch (const InputError&) {
    return false;
}

}  // namespace

bool is_inside_root(const std::string& name) {
    const fs::path path(name);
    return !name.empty() && path.is_relative() && std::ranges::count(path, "..") == 0 &&
           name.find('\0') == std::string::npos;
}

const Project::File* Project::file(const std::string& name) const {
    const auto found = std::ranges::find(files, name, &File::name);
    return found == files.end() ? nullptr : &*found;
}

const Project::File* Project::header_for(const std::string& included, const std::string& from) const {
    std::string slashed = included;
    std::ranges::replace(slashed, '\\', '/');
    std::vector<fs::path> folders{fs::path(from).parent_path()};
    for (const File& source : files) {
        if (source.is_source) folders.push_back(fs::path(source.name).parent_path());
    }
    folders.insert(folders.end(), include_folders.begin(), include_folders.end());
    for (const fs::path& folder : folders) {
        const std::string name = (folder / slashed).lexically_normal();
        if (const File* exact = file(name)) return exact;
        const auto alike =
            std::ranges::find(files, lower_case(name), [](const File& it) { return lower_case(it.name); });
        if (alike != files.end()) return &*alike;
    }
    return nullptr;
}

std::vector<fs::path> own_headers_of(const ProgramSource& source) {
    BuildInputs unused;
    const auto headers = OwnHeaders(source, unused).files();
    return {headers.begin(), headers.end()};
}

Project read_project(const Project::Places& places) {
    const ProjectFolder found = sources_in(places.targets, places.include_folders);
    ProgramSource source{.include_folders = found.include_folders};
    std::vector<fs::path> paths;
    for (const fs::path& path : found.sources) {
        std::string text = read_text(path, largest_header_bytes);
        paths.push_back(fs::canonical(fs::absolute(path).parent_path()) / path.filename());
        source.files.push_back({path.filename(), std::move(text), paths.back().parent_path()});
    }
    for (const fs::path& header : own_headers_of(source)) {
        if (std::ranges::count(paths, header) == 0) paths.push_back(header);
    }

    Project project{.root = common_folder(paths), .places = places};
    for (size_t index = 0; index < paths.size(); ++index) {
        const bool is_source = index < source.files.size();
        project.files.push_back({paths[index].lexically_relative(project.root),
                                 is_source ? source.files[index].text : read_text(paths[index], largest_header_bytes),
                                 is_source});
    }
    for (const fs::path& folder : found.include_folders) {
        const std::string name = fs::canonical(folder).lexically_relative(project.root);
        if (is_inside_root(name)) project.include_folders.push_back(name);
    }
    return project;
}

ProgramSource source_of(const Project& project) {
    ProgramSource source;
    fs::path root = project.root;
    if (!has_headers_on_disk(project)) {
        source.scratch = std::make_shared<platform::TemporaryFolder>();
        root = source.scratch->path();
        for (const std::string& folder : project.include_folders) make_folder(root / folder);
        for (const Project::File& file : project.files) {
            make_folder((root / file.name).parent_path());
            write_file(root / file.name, file.text);
        }
    }
    for (const Project::File& file : project.files) {
        if (file.is_source) source.files.push_back({file.name, file.text, (root / file.name).parent_path()});
    }
    for (const std::string& folder : project.include_folders) source.include_folders.push_back(root / folder);
    // One above the root can still lead into it.
    if (!source.scratch) std::ranges::copy(project.places.include_folders, std::back_inserter(source.include_folders));
    source.links_device_code = source.has_several_cuda_files();
    return source;
}

}  // namespace warplens
