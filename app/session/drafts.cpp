#include "session/drafts.h"

#include "base/files.h"
#include "platform/paths.h"

namespace warplens::drafts {

std::filesystem::path file_for(const Document& document) {
    std::string name = document.is_users() ? "own" : document.lesson()->id + "-" + document.variant()->id;
    if (!document.file.empty()) name += "-" + digest(document.file.lexically_normal().string());
    return platform::state_folder() / "drafts" / (name + ".cu");
}

std::optional<std::string> load(const Document& document) {
    std::error_code ignored;
    return std::filesystem::exists(file_for(document), ignored) ? std::optional(read_file(file_for(document)))
                                                                : std::nullopt;
}

void save(const Document& document, const std::string& text) {
    try {
        make_folder(file_for(document).parent_path());
        write_file(file_for(document), text);
    } catch (const InputError& error) {
        throw InputError(
            tr("your edits are only in this window, since warplens {}. Save a scene elsewhere, or set XDG_STATE_HOME",
               message_of(error)));
    }
}

void drop(const Document& document) {
    std::error_code ignored;
    std::filesystem::remove(file_for(document), ignored);
}

}  // namespace warplens::drafts
