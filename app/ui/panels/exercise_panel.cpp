#include "formats/lessons/lesson_library.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float check_width = 110;
constexpr float next_width = 140;
constexpr float hint_width = 90;

void draw_grade(const Workspace& workspace, const Session& session, Panel& panel) {
    const Attempt& attempt = workspace.attempt;
    if (session.is_grading()) {
        panel.paragraph(tr("Checking…"), note);
    } else if (!attempt.error.empty()) {
        const std::string error = attempt.error;
        panel.paragraph(capitalised(error.substr(0, error.find(":\n"))) + ".", {16, colour::fault});
    } else if (attempt.grade && attempt.grade->passed()) {
        panel.paragraph(tr("Passed: all {} launches are right and clean.", attempt.grade->launches),
                        {17, colour::good});
        if (!attempt.grade->unchecked.empty()) panel.paragraph(attempt.grade->unchecked, note);
    } else if (attempt.grade) {
        panel.paragraph(tr("Not yet. The picture shows the smallest launch that fails."), {16, colour::amber});
        panel.paragraph(attempt.grade->reason, prose(body));
    }
    panel.gap(8);
}

void offer_next(Workspace& workspace, const Rect& rect) {
    const std::vector<LessonPtr>& all = all_lessons();
    const auto here = std::ranges::find(all, workspace.document.lesson());
    const auto next = std::find_if(
        here, all.end(), [&](const LessonPtr& it) { return it->exercise && !workspace.shell.passed.contains(it->id); });
    if (next != all.end() && button("next exercise", rect, tr("Next exercise"))) open_lesson(workspace, *next);
}

}  // namespace

void start_grading(Workspace& workspace, Session& session) {
    if (!workspace.document.is_exercise()) return;
    workspace.attempt = {.hints_shown = workspace.attempt.hints_shown};
    workspace.editor.typing_until.reset();
    session.grade(workspace.document.lesson(), workspace.editor.text);
}

void collect_grade(Workspace& workspace, Session& session) {
    try {
        std::optional<Grade> grade = session.take_grade(workspace.document.lesson());
        if (!grade) return;
        if (grade->failure) {
            Document failing = open_variant(workspace.document.lesson(), 0, workspace.document.hardware);
            static_cast<Sliders&>(failing) = *grade->failure;
            failing.edited = workspace.document.edited;
            workspace.document = failing;
            select(workspace, opening_selection(failing));
            workspace.playback = {};
            workspace.views = {};
            workspace.tab = grade->finding ? Tab::findings : Tab::memory;
            if (grade->costliest) {
                select(workspace, {.thread = grade->costliest->thread});
                workspace.memory_row = grade->costliest->key;
            }
        } else {
            workspace.shell.passed.insert(workspace.document.lesson()->id);
            attempt(workspace.notice, [&] { note_passed(workspace.document.lesson()->id); });
        }
        workspace.attempt.grade = std::move(grade);
    } catch (const std::exception& error) {
        workspace.attempt.error = message_of(error);
    }
}

void exercise_panel(Workspace& workspace, Session& session, const Rect& rect) {
    Panel panel("exercise", rect, px(18, 10));
    const LessonPtr lesson = workspace.document.lesson();
    const Exercise& exercise = lesson->exercise.value();
    Rect title = panel.row(title_height);
    // Both buttons hand the keys back to the editor, so that typing on does not fire hotkeys.
    if (bar_button("check", title, tr("Check"), 2, check_width)) {
        start_grading(workspace, session);
        workspace.editor.wants_focus = workspace.editor.is_open;
    }
    hint(tr("Tries your kernel on many sizes and launches (Ctrl+Enter)"));
    size_t& hints = workspace.attempt.hints_shown;
    if (workspace.attempt.grade && workspace.attempt.grade->passed()) {
        offer_next(workspace, title.cut_right(px(next_width)).inset(0, px(2)));
    } else if (hints < exercise.hints.size() &&
               button("hint", title.cut_right(px(hint_width)).inset(0, px(2)), tr("Hint"))) {
        ++hints;
        workspace.editor.wants_focus = workspace.editor.is_open;
    }
    const ImU32 ink = workspace.shell.passed.contains(lesson->id) ? colour::good : colour::text;
    fitted_text(title.left(), translated(lesson->title), {18, ink, Face::strong}, title.width() - px(8));
    panel.gap(4);
    panel.paragraph(translated(exercise.task), prose(body));
    panel.paragraph(demands_of(*lesson), caption);
    panel.gap(8);
    draw_grade(workspace, session, panel);
    for (size_t index = 0; index < std::min(hints, exercise.hints.size()); ++index)
        panel.paragraph(tr("Hint: {}", translated(exercise.hints[index])), prose(note));
}

}  // namespace warplens::ui
