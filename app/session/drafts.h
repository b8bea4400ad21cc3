#pragma once

#include "session/document.h"

namespace warplens {

/// Edits that have not been saved. They are kept in the user's state folder, for each lesson variant or opened file.
/// Windows that show the same one each hold a draft of their own.
class Draft {
public:
    /// Takes a draft of that file of the document which no other window holds: one with edits in it, if there is one.
    Draft(const Document& document, const std::string& file_name);

    [[nodiscard]] bool is_for(const Document& document) const;
    /// Both throw InputError.
    [[nodiscard]] std::optional<std::string> load() const;
    void save(const std::string& text) const;
    void drop() const;
    /// A further draft of the document, which a window that has closed left behind.
    [[nodiscard]] const std::optional<std::filesystem::path>& spare() const { return spare_; }

private:
    std::string name_;
    std::filesystem::path file_;
    std::unique_ptr<platform::FileLock> lock_;
    std::optional<std::filesystem::path> spare_;
};

/// The drafts that one window holds: that of its document, or one for each file of its project.
class HeldDrafts {
public:
    /// Takes it, unless it is held already.
    std::shared_ptr<const Draft> of(const Document& document, const std::string& file_name);
    /// Those of all its files. The document may be another than the window's.
    void drop(const Document& document) const;

private:
    std::map<std::string, std::shared_ptr<const Draft>> held_;
};

}  // namespace warplens
