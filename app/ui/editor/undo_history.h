#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warplens::ui {

/// The editor's undo and redo. Typing is taken back a word at a time, and a run of deletions at once.
class UndoHistory {
public:
    struct Snapshot {
        std::string text;
        size_t cursor = 0;
    };

    /// Notes a change. `is_typed` says that what was put in came from keys, and not from the clipboard.
    void note(const std::string& before, const Snapshot& after, bool is_typed);

    /// Each takes the text as it is now, and returns what it should become; nothing when there is no more.
    std::optional<Snapshot> undo(const Snapshot& now) { return move(undone_to_, redone_to_, now); }
    std::optional<Snapshot> redo(const Snapshot& now) { return move(redone_to_, undone_to_, now); }

private:
    std::optional<Snapshot> move(std::vector<Snapshot>& from, std::vector<Snapshot>& to, const Snapshot& now);
    void keep(Snapshot snapshot);

    std::vector<Snapshot> undone_to_;
    std::vector<Snapshot> redone_to_;
    std::optional<size_t> typed_to_;    ///< Where the last change ended, if it was typing.
    std::optional<size_t> deleted_to_;  ///< The same for deleting.
};

}  // namespace warplens::ui
