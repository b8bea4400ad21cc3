#pragma once

#include "base/clock.h"
#include "session/drafts.h"
#include "ui/editor/undo_history.h"
#include "ui/views/parts/frame.h"

namespace warplens::ui {

constexpr float code_line_height = 24;
constexpr float presented_line_height = 23;

/// The code panel's own state.
struct Editor {
    std::string text;  ///< Ahead of the document's while the learner is typing.
    std::optional<Clock::time_point> changed_at;
    /// Until then the line with the cursor counts as half typed, and what the compiler says of it is held back.
    std::optional<Clock::time_point> typing_until;
    UndoHistory history;
    std::optional<std::string> before_reset;
    HeldDrafts drafts;
    std::shared_ptr<const Draft> draft;  ///< Tells which kernel `text` belongs to.
    int generation = 0;  ///< Rises when the text is replaced from outside, so that ImGui drops its own copy.
    bool is_open = false;
    bool wants_focus = false;
    bool seeks_gap = false;  ///< The next typing should replace an exercise's last comment, which marks its gap.
    bool shows_ptx = false;
    size_t file = 0;      ///< Which file is being read: 0 for the kernel's, and then its headers.
    int linked_line = 0;  ///< The source line whose PTX is lit.

    [[nodiscard]] bool is_typing() const { return typing_until.has_value(); }
    void open() {
        is_open = true;
        wants_focus = true;
        seeks_gap = true;
    }
};

/// Keeps the editor, the document and the draft on disk in step. What goes wrong becomes the notice.
struct Editing {
    Editor& editor;
    Document& document;
    Notice& notice;

    /// Loads the editor when another kernel is opened, with its unsaved edits if `keeps_drafts`, and hands what was
    /// typed to the document after a pause. Returns the seconds until it wants calling again.
    double follow(bool keeps_drafts);
    /// Call when Editor::text has changed.
    void note_edit();
    /// Replaces the editor's text with the document's.
    void load();
    /// Goes back to the code as it was opened.
    void reset();
};

/// The lines to light up, and in which colour.
using LitLines = std::map<int, ImU32>;

/// Each line's share of the time, while the Speed view is open.
using LineShares = std::map<int, double>;

/// The code, to read or to edit. `frame` is null until there is a picture. `hidden` are the pieces that a question
/// hides. `program_lines` is there while a whole program is shown in the picture's place.
void source_panel(Editing editing, const Session& session, const Frame* frame, const std::vector<std::string>& hidden,
                  const Rect& rect, const std::optional<LitLines>& program_lines, const LineShares& shares);
/// How wide the panel must be to edit lines of 90 letters.
float editing_width();
/// How wide it must be to present that code, with only unusually long lines wrapped.
float presented_width(std::string_view code);
void code_editor(Editing editing, const std::vector<Diagnostic>& diagnostics, Rect rect);
void ptx_panel(Editor& editor, const Frame& frame, const Rect& rect);

/// The colour of the first message on a line; 0 when it has none.
ImU32 diagnostic_colour(const std::vector<Diagnostic>& diagnostics, int line);

}  // namespace warplens::ui
