#include "program/compile/own_headers.h"

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"
#include "compiler/source/includes.h"
#include "program/compile/compiler_environment.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

/// The headers that a line may name, as parts of it: after #include, in __has_include, or in a macro for an #include.
std::vector<std::string_view> headers_named_in(std::string_view line) {
    std::vector<std::string_view> names;
    if (!trimmed(line).starts_with('#')) return names;
    const bool includes = line.find("include") < line.find_first_of("\"<");
    for (size_t open = line.find_first_of("\"<"); open != std::string_view::npos;
         open = line.find_first_of("\"<", open + 1)) {
        const size_t close = line.find(line[open] == '<' ? '>' : '"', open + 1);
        if (close == std::string_view::npos) continue;
        const std::string_view name = line.substr(open + 1, close - open - 1);
        if (!name.empty() && ((includes && names.empty()) || is_header_name(name))) names.push_back(name);
    }
    return names;
}

/// Without what makes no difference to the compiler: spaces at the end of a line, and Windows's line ends.
std::string without_line_ends(std::string_view text) {
    std::string lines;
    for (std::string_view line : split(text, '\n')) {
        if (line.ends_with('\r')) line.remove_suffix(1);
        lines.append(line.substr(0, line.find_last_not_of(" \t") + 1)).push_back('\n');
    }
    lines.erase(lines.find_last_not_of('\n') + 1);
    return lines;
}

/// With no link and no .. among its folders. The file itself may be a link: its includes are found beside that.
fs::path real_place(const fs::path& file) {
    std::error_code ignored;
    return fs::weakly_canonical(file.parent_path(), ignored) / file.filename();
}

/// A file's path from `folder`, with the letters that it has on disk.
std::optional<fs::path> in_any_case(const fs::path& folder, const fs::path& name) {
    std::error_code ignored;
    fs::path found;
    for (const fs::path& part : name) {
        fs::path spelled = part;
        for (fs::directory_iterator entry(folder / found, ignored), end;
             entry != end && !fs::exists(folder / found / spelled, ignored); entry.increment(ignored)) {
            if (lower_case(entry->path().filename().string()) == lower_case(part.string()))
                spelled = entry->path().filename();
        }
        found /= spelled;
    }
    return fs::is_regular_file(folder / found, ignored) ? std::optional(found) : std::nullopt;
}

}  // namespace

OwnHeaders::OwnHeaders(const ProgramSource& source, BuildInputs& inputs)
    : folders_(source.folders()), inputs_(inputs), found_(folders_.size()) {
    for (size_t folder = 0; folder + 1 < folders_.size(); ++folder) {
        if (!folders_[folder].empty() && !is_library_folder(folders_[folder])) searched_.push_back(folder);
    }
    for (const ProgramSource::File& file : source.files) follow_includes(tidy_source(file.text), std::nullopt);
    for (const auto& [name, text] : source.headers) follow_includes(tidy_source(text), std::nullopt);
    follow_includes(source.definitions(), std::nullopt);
    while (!unread_.empty()) {
        const Place next = std::move(unread_.back());
        unread_.pop_back();
        visit(next);
    }
}

void OwnHeaders::follow_includes(std::string_view text, const std::optional<Place>& beside) {
    for (const std::string_view line : split(text, '\n')) {
        for (const std::string_view written : headers_named_in(line)) {
            const fs::path name = spelled_on_disk(std::string(written), beside);
            if (name.is_absolute()) {
                unread_.push_back({folders_.size() - 1, name.relative_path()});
                continue;
            }
            if (beside) unread_.push_back({beside->folder, beside->path.parent_path() / name});
            if (!names_.insert(name).second) continue;
            for (const size_t folder : searched_) unread_.push_back({folder, name});
        }
    }
}

std::string OwnHeaders::spelled_on_disk(const std::string& name, const std::optional<Place>& beside) {
    static const std::set<std::string> elsewhere{"windows.h",
                                                 "conio.h",
                                                 "stdio.h",
                                                 "stdlib.h",
                                                 "math.h",
                                                 "string.h",
                                                 "time.h",
                                                 "iostream",
                                                 "cuda.h",
                                                 "cuda_runtime.h",
                                                 "device_launch_parameters.h"};
    std::string slashed = name;
    std::ranges::replace(slashed, '\\', '/');
    std::vector<fs::path> folders;
    if (beside) folders.push_back(folders_[beside->folder] / beside->path.parent_path());
    for (const size_t folder : searched_) folders.push_back(folders_[folder]);
    std::error_code ignored;
    std::string found = elsewhere.contains(lower_case(slashed)) ? lower_case(slashed) : slashed;
    for (const fs::path& folder : folders) {
        if (fs::is_regular_file(folder / name, ignored)) return name;
        const std::optional<fs::path> own = in_any_case(folder, slashed);
        if (!own) continue;
        inputs_.note(folder / name);
        found = own->string();
    }
    if (found != name) respelled_[name] = found;
    return found;
}

void OwnHeaders::visit(const Place& place) try {
    const fs::path file = folders_[place.folder] / place.path;
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored) || !found_[place.folder].try_emplace(real_place(file), place.path).second) {
        inputs_.note(file);
        return;
    }
    const std::string bytes = read_file(file, largest_header_bytes);
    inputs_.note(file, bytes);
    const std::string text = tidy_source(decode_text(bytes));
    follow_includes(text, place);
    if (std::string tidied = through_root_link(text); without_line_ends(tidied) != without_line_ends(bytes))
        tidied_[real_place(file)] = std::move(tidied);
} catch (const InputError&) {
    return;  // What is no text may never be included. If it is, the compiler says so.
}

std::set<fs::path> OwnHeaders::files() const {
    std::set<fs::path> files;
    for (const size_t folder : searched_) {
        for (const auto& [real, path] : found_[folder]) files.insert(real);
    }
    return files;
}

std::string OwnHeaders::for_compiler(std::string_view text) const {
    return through_root_link(tidy_source(text));
}

std::string OwnHeaders::through_root_link(std::string_view tidied) const {
    std::string redirected;
    for (std::string_view line : split(tidied, '\n')) {
        const std::vector<std::string_view> names = headers_named_in(line);
        if (!names.empty() && names[0].starts_with('/') && trimmed(trimmed(line).substr(1)).starts_with("include")) {
            const auto start = static_cast<size_t>(names[0].data() - line.data());
            redirected += fmt::format("{}{}/", line.substr(0, start), link_name(folders_.size() - 1));
            line.remove_prefix(start);
        }
        if (const auto other = names.empty() ? respelled_.end() : respelled_.find(names[0]);
            other != respelled_.end() && !names[0].starts_with('/')) {
            const auto start = static_cast<size_t>(names[0].data() - line.data());
            redirected.append(line.substr(0, start)).append(other->second);
            line.remove_prefix(start + names[0].size());
        }
        redirected.append(line).push_back('\n');
    }
    return redirected;
}

void OwnHeaders::lay_out(const fs::path& build_folder) const {
    const auto mirror = [&](const fs::path& real) { return build_folder / "disk" / real.relative_path(); };
    std::error_code ignored;
    std::set<fs::path> mirrored;  // Real folders.
    std::set<fs::path> files;
    for (size_t index = 0; index < folders_.size(); ++index) {
        const fs::path& folder = folders_[index];
        if (folder.empty()) continue;
        const bool needs_mirror =
            std::ranges::any_of(found_[index], [&](const auto& header) { return tidied_.contains(header.first); });
        fs::create_directory_symlink(needs_mirror ? mirror(fs::canonical(folder)) : folder,
                                     build_folder / link_name(index));
        if (!needs_mirror) continue;
        for (const auto& [real, path] : found_[index]) {
            files.insert(real);
            for (fs::path above = path; !above.empty();)
                mirrored.insert(fs::canonical(folder / (above = above.parent_path())));
        }
    }
    for (const fs::path& folder : mirrored) {
        make_folder(mirror(folder));
        for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored))
            files.insert(entry->path());
    }
    for (const auto& [real, text] : tidied_) write_file(mirror(real), text);
    // This fails, as it should, where a mirror or a copy lies already.
    for (const fs::path& file : files) {
        const fs::path target = fs::is_symlink(file, ignored) ? fs::canonical(file, ignored) : file;
        fs::create_symlink(mirrored.contains(target) ? mirror(target) : file, mirror(file), ignored);
    }
}

}  // namespace warplens
