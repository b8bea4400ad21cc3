#include "scene/drafts.h"

#include "model/words.h"

#include "platform/platform.h"
#include "system/files.h"

namespace warplens::drafts {

std::filesystem::path file_for(const Setup& setup) {
    std::string name = setup.lesson->id.empty() ? "own" : setup.lesson->id + "-" + setup.code().id;
    if (!setup.file.empty()) name += "-" + digest(setup.file.lexically_normal().string());
    return platform::state_folder() / "drafts" / (name + ".cu");
}

std::optional<std::string> load(const Setup& setup) {
    std::error_code ignored;
    return std::filesystem::exists(file_for(setup), ignored) ? std::optional(read_file(file_for(setup))) : std::nullopt;
}

void save(const Setup& setup, const std::string& text) {
    try {
        make_folder(file_for(setup).parent_path());
        write_file(file_for(setup), text);
    } catch (const InputError& error) {
        throw InputError(
            tr("your edits are only in this window, since warplens {}. Save a scene elsewhere, or set XDG_STATE_HOME",
               error.what()));
    }
}

void drop(const Setup& setup) {
    std::error_code ignored;
    std::filesystem::remove(file_for(setup), ignored);
}

}  // namespace warplens::drafts
