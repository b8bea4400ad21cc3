#include "session/drafts.h"

#include "base/files.h"
#include "platform/paths.h"
#include "session/program/project_document.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

std::string name_for(const Document& document, const std::string& file) {
    std::string name = document.is_users() ? "own" : document.lesson()->id + "-" + document.variant()->id;
    if (!document.file.empty()) name += "-" + digest(document.file.lexically_normal().string());
    if (document.project() != nullptr) name += "-" + digest(file);
    return name;
}

}  // namespace

Draft::Draft(const Document& document, const std::string& file_name) : name_(name_for(document, file_name)) {
    constexpr int most_windows = 64;
    const fs::path folder = platform::state_folder() / "drafts";
    const fs::path locks = platform::state_folder() / "locks";
    std::error_code ignored;
    fs::create_directories(locks, ignored);
    for (const bool needs_edits : {true, false}) {
        for (int window = 1; window <= most_windows && (needs_edits || !lock_); ++window) {
            const std::string stem = window == 1 ? name_ : fmt::format("{}.{}", name_, window);
            const fs::path file = folder / (stem + ".cu");
            if (needs_edits && !fs::exists(file, ignored)) continue;
            auto lock = std::make_unique<platform::FileLock>(locks / stem);
            if (!lock->is_held()) continue;
            if (lock_) {
                spare_ = file;
                return;
            }
            file_ = file;
            lock_ = std::move(lock);
        }
    }
}

bool Draft::is_for(const Document& document) const {
    return name_ == name_for(document, open_file_name(document));
}

std::optional<std::string> Draft::load() const {
    std::error_code ignored;
    return fs::exists(file_, ignored) ? std::optional(read_file(file_)) : std::nullopt;
}

void Draft::save(const std::string& text) const {
    try {
        make_folder(file_.parent_path());
        write_file(file_, text);
    } catch (const InputError& error) {
        throw InputError(
            tr("your edits are only in this window, since warplens {}. Save a scene elsewhere, or set XDG_STATE_HOME",
               message_of(error)));
    }
}

void Draft::drop() const {
    std::error_code ignored;
    fs::remove(file_, ignored);
}

std::shared_ptr<const Draft> HeldDrafts::of(const Document& document, const std::string& file_name) {
    const std::string name = name_for(document, file_name);
    if (held_.contains(name)) return held_.at(name);
    if (document.project() == nullptr) held_.clear();
    return held_[name] = std::make_shared<const Draft>(document, file_name);
}

void HeldDrafts::drop(const Document& document) const {
    HeldDrafts drafts = *this;
    for (const std::string& file_name :
         document.project() != nullptr ? file_names(document) : std::vector{open_file_name(document)})
        drafts.of(document, file_name)->drop();
}

}  // namespace warplens
