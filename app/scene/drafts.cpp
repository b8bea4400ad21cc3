#include "scene/drafts.h"

#include <fmt/format.h>

#include "system/files.h"
#include "platform/platform.h"

namespace warplens::drafts {

std::filesystem::path file_for(const Setup& setup) {
    std::string name = setup.lesson->id.empty() ? "own" : setup.lesson->id + "-" + setup.code().id;
    if (!setup.file.empty()) {
        u64 hash = 0xCBF29CE484222325;  // FNV-1a, which is the same in every release, unlike std::hash.
        for (const char letter : setup.file.lexically_normal().string())
            hash = (hash ^ static_cast<u8>(letter)) * 0x100000001B3;
        name += fmt::format("-{:016x}", hash);
    }
    return platform::state_folder() / "drafts" / (name + ".cu");
}

std::optional<std::string> load(const Setup& setup) {
    std::error_code ignored;
    return std::filesystem::exists(file_for(setup), ignored) ? std::optional(read_file(file_for(setup))) : std::nullopt;
}

void save(const Setup& setup, const std::string& text) {
    std::error_code ignored;  // Writing reports the cause.
    std::filesystem::create_directories(file_for(setup).parent_path(), ignored);
    write_file(file_for(setup), text);
}

void drop(const Setup& setup) {
    std::error_code ignored;
    std::filesystem::remove(file_for(setup), ignored);
}

}  // namespace warplens::drafts
