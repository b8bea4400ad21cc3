#include "ui/editor/undo_history.h"

#include <algorithm>

namespace warplens::ui {
namespace {

bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\n';
}

/// A word takes the blanks after it along, and a new line begins afresh.
bool starts_word(const std::string& text, size_t at) {
    return at == 0 || text[at] == '\n' || (is_blank(text[at - 1]) && !is_blank(text[at]));
}

}  // namespace

void UndoHistory::note(const std::string& before, const Snapshot& after, bool is_typed) {
    // The change replaces before[start, old_end) with text[start, end). What follows the cursor was there already.
    const std::string& text = after.text;
    const auto same_end = static_cast<size_t>(
        std::mismatch(before.rbegin(), before.rend(), text.rbegin(), text.rend()).first - before.rbegin());
    const size_t kept = std::min(same_end, text.size() - std::min(after.cursor, text.size()));
    const size_t old_end = before.size() - kept;
    const size_t end = text.size() - kept;
    const auto same_start = static_cast<size_t>(std::ranges::mismatch(before, text).in1 - before.begin());
    const size_t start = std::min({same_start, old_end, end});

    const bool only_deletes = start == end;
    const bool types_on = is_typed && start == old_end && typed_to_ == start && !starts_word(text, start);
    const bool deletes_on = only_deletes && (deleted_to_ == start || deleted_to_ == old_end);
    if (!types_on && !deletes_on) keep({before, old_end});
    // A slow frame can bring several words at once.
    for (size_t at = start + 1; is_typed && at < end; ++at) {
        if (starts_word(text, at)) keep({text.substr(0, at) + text.substr(end), at});
    }
    typed_to_ = is_typed && !only_deletes ? std::optional(end) : std::nullopt;
    deleted_to_ = only_deletes ? std::optional(start) : std::nullopt;
    redone_to_.clear();
}

void UndoHistory::keep(Snapshot snapshot) {
    constexpr size_t most_snapshots = 500;
    if (undone_to_.size() == most_snapshots) undone_to_.erase(undone_to_.begin());
    undone_to_.push_back(std::move(snapshot));
}

std::optional<UndoHistory::Snapshot> UndoHistory::move(std::vector<Snapshot>& from, std::vector<Snapshot>& to,
                                                       const Snapshot& now) {
    typed_to_.reset();
    deleted_to_.reset();
    if (from.empty()) return std::nullopt;
    to.push_back(now);
    Snapshot restored = std::move(from.back());
    from.pop_back();
    return restored;
}

}  // namespace warplens::ui
