#include "ui/editor/editor.h"

#include <cmath>
#include "session/program/project_document.h"

namespace warplens::ui {
namespace {

constexpr std::chrono::milliseconds typing_pause{130};

/// Those of a project's files that are not open. Returns whether any has edits.
bool load_other_drafts(HeldDrafts& drafts, Document& document) {
    if (document.project() == nullptr) return false;
    for (const Project::File& file : document.project()->files) {
        const auto unsaved =
            file.name == open_file_name(document) ? std::nullopt : drafts.of(document, file.name)->load();
        if (unsaved && *unsaved != file.text) document.other_edits[file.name] = *unsaved;
    }
    return !document.other_edits.empty();
}

}  // namespace

void Editing::load() {
    editor.text = document.text();
    editor.changed_at.reset();
    editor.history = {};
    ++editor.generation;
}

double Editing::follow(bool keeps_drafts) {
    if (!editor.draft || !editor.draft->is_for(document)) {
        editor.draft = editor.drafts.of(document, open_file_name(document));
        attempt(notice, [&] {
            if (keeps_drafts && load_other_drafts(editor.drafts, document))
                notice = {tr("Your unsaved edits are back. Reset shows the original.")};
            const std::optional<std::string> unsaved = keeps_drafts ? editor.draft->load() : std::nullopt;
            if (!unsaved || *unsaved == document.text()) return;
            set_source(document, *unsaved);
            notice = {tr("Your unsaved edits are back. Reset shows the original.")};
            if (editor.draft->spare())
                notice = {tr(
                    "Your unsaved edits are back. Another window left other edits: open a second window to see them.")};
        });
        load();
    }
    if (editor.typing_until && seconds_until(*editor.typing_until) <= 0) editor.typing_until.reset();
    if (!editor.changed_at) return editor.typing_until ? seconds_until(*editor.typing_until) : HUGE_VAL;
    const double left = seconds_until(*editor.changed_at + typing_pause);
    if (left > 0) return left;
    set_source(document, editor.text);
    editor.changed_at.reset();
    return 0;
}

void Editing::note_edit() {
    editor.changed_at = Clock::now();
    if (!editor.draft || !editor.draft->is_for(document))
        editor.draft = editor.drafts.of(document, open_file_name(document));
    // A scene of a lesson may hold other code than the lesson's own, so going back to that is an edit too.
    const bool is_original = editor.text == document.original().text && (document.file.empty() || document.is_users());
    attempt(notice, [&] {
        if (is_original) {
            editor.draft->drop();
        } else {
            editor.draft->save(editor.text);
        }
    });
}

void Editing::reset() {
    editor.before_reset = editor.text;
    document.edited.reset();
    notice = {};
    load();
    note_edit();
}

}  // namespace warplens::ui
