#include "program/sources/program_source.h"

#include "base/text_file.h"
#include "compiler/source/source_set.h"
#include "program/compile/compiler_environment.h"

namespace warplens {

namespace fs = std::filesystem;

std::vector<fs::path> ProgramSource::folders() const {
    std::vector<fs::path> all;
    const std::vector<fs::path>& inherited = compiler_environment().include_folders;
    all.reserve(files.size() + include_folders.size() + inherited.size() + 1);
    for (const File& file : files) all.push_back(file.folder);
    all.insert(all.end(), include_folders.begin(), include_folders.end());
    all.insert(all.end(), inherited.begin(), inherited.end());
    all.emplace_back("/");
    return all;
}

bool ProgramSource::has_several_cuda_files() const {
    return std::ranges::count_if(files, [](const File& it) { return it.name.ends_with(".cu"); }) > 1;
}

std::string ProgramSource::definitions() const {
    std::string lines;
    for (const auto& [name, value] : defines) lines += fmt::format("#define {} {}\n", name, value);
    return lines;
}

std::string link_name(size_t folder) {
    return fmt::format("include{}", folder);
}

std::optional<fs::path> linked_file(const ProgramSource& source, std::string_view path) {
    const std::vector<fs::path> folders = source.folders();
    while (path.starts_with("./")) path.remove_prefix(2);
    for (size_t index = 0; index < folders.size(); ++index) {
        const std::string prefix = link_name(index) + "/";
        if (path.starts_with(prefix) && !folders[index].empty()) return folders[index] / path.substr(prefix.size());
    }
    return std::nullopt;
}

OwnFiles::OwnFiles(const ProgramSource& source, ProgramTrace& trace) : source_(source), trace_(trace) {
    for (const ProgramSource::File& file : source.files)
        add(file.name, file.name, file.folder / fs::path(file.name).filename(), tidy_source(file.text));
    for (const auto& [name, text] : source.headers) add(name, name, name, tidy_source(text));
}

u32 OwnFiles::add(const std::string& path, const std::string& name, const fs::path& on_disk, std::string text) {
    const auto index = static_cast<u32>(trace_.files.size());
    trace_.files.push_back(name);
    trace_.paths.push_back(on_disk);
    texts_[index] = std::move(text);
    return by_path_[path] = index;
}

std::optional<OwnFile> OwnFiles::find(const std::string& path) {
    const size_t marker = path.find(fmt::format("/{}/", build_folder_name));
    std::string inside = marker == std::string::npos ? path : path.substr(marker + build_folder_name.size() + 2);
    while (inside.starts_with("./")) inside.erase(0, 2);
    if (const auto known = by_path_.find(inside); known != by_path_.end()) return file_at(known->second);

    const std::optional<fs::path> header = linked_file(source_, inside);
    if (!header) return std::nullopt;
    std::string code;
    try {
        code = tidy_source(read_text(*header, largest_header_bytes));
    } catch (const InputError&) {
        code.clear();  // The compiler took it, so findings name its lines all the same.
    }
    return file_at(add(inside, inside.substr(inside.find('/') + 1), *header, std::move(code)));
}

OwnFile OwnFiles::file_at(u32 index) const {
    return {index, text(index)};
}

}  // namespace warplens
