#include "program/native/build_cache.h"

#include "base/files.h"
#include "base/text.h"
#include "platform/child.h"
#include "platform/paths.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

fs::path builds_folder() {
    return fs::absolute(platform::cache_folder() / "programs");
}

std::string line_for(const fs::path& header) {
    return digest(read_file(header)) + " " + header.string();
}

void drop_oldest() {
    constexpr size_t builds_kept = 48;
    std::error_code ignored;
    std::multimap<fs::file_time_type, fs::path> builds;
    for (const auto& entry : fs::directory_iterator(builds_folder(), ignored))
        builds.emplace(entry.last_write_time(ignored), entry.path());
    for (; builds.size() > builds_kept; builds.erase(builds.begin())) fs::remove_all(builds.begin()->second, ignored);
}

}  // namespace

std::optional<BuiltProgram> find_build(const std::string& key) try {
    const fs::path folder = builds_folder() / key;
    const std::string headers = read_file(folder / "headers");
    for (const std::string_view line : split(headers, '\n')) {
        if (!line.empty() && line != line_for(line.substr(line.find(' ') + 1))) return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(folder, fs::file_time_type::clock::now(), ignored);
    if (!fs::exists(folder / "program", ignored)) return std::nullopt;
    return BuiltProgram{folder / "program", read_file(folder / "log")};
} catch (const InputError&) {
    return std::nullopt;
}

BuiltProgram keep_build(const std::string& key, const BuiltProgram& built, const std::set<fs::path>& headers) {
    make_folder(builds_folder());
    const fs::path folder = builds_folder() / key;
    const platform::TemporaryFolder draft(builds_folder());
    std::string lines;
    for (const fs::path& header : headers) lines += line_for(header) + "\n";
    write_file(draft.path() / "headers", lines);
    write_file(draft.path() / "log", built.log);
    fs::copy_file(built.executable, draft.path() / "program");

    // It appears in one step. If another process has just put the same there, that one stays.
    std::error_code ignored;
    if (!find_build(key)) fs::remove_all(folder, ignored);
    fs::rename(draft.path(), folder, ignored);
    drop_oldest();
    return {folder / "program", built.log};
}

}  // namespace warplens
