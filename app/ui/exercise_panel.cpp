#include "ui/documents.h"
#include "ui/panels.h"

namespace warplens::ui {
namespace {

void draw_grade(const State& state, const Session& session, Panel& panel) {
    const Attempt& attempt = state.attempt;
    if (session.is_grading()) {
        panel.paragraph(tr("Checking…"), note);
    } else if (!attempt.error.empty()) {
        panel.paragraph(capitalised(attempt.error.substr(0, attempt.error.find(":\n"))) + ".", {16, colour::fault});
    } else if (attempt.grade && attempt.grade->passed()) {
        panel.paragraph(tr("Passed: all {} launches are right and clean.", attempt.grade->launches),
                        {17, colour::good});
    } else if (attempt.grade) {
        panel.paragraph(tr("Not yet. The picture shows the smallest launch that fails."), {16, colour::amber});
        panel.paragraph(attempt.grade->reason, body);
    }
    panel.gap(8);
}

void offer_next(State& state, const Rect& rect) {
    const std::vector<LessonPtr>& all = all_lessons();
    const auto here = std::ranges::find(all, state.setup.lesson);
    const auto next = std::find_if(
        here, all.end(), [&](const LessonPtr& it) { return it->exercise && !state.shell.passed.contains(it->id); });
    if (next != all.end() && button("next exercise", rect, tr("Next exercise"))) open_lesson(state, *next);
}

}  // namespace

void start_grading(State& state, Session& session) {
    if (!state.setup.lesson->exercise) return;
    state.attempt = {.hints_shown = state.attempt.hints_shown};
    session.grade(state.setup.lesson, state.editor.text);
}

void collect_grade(State& state, Session& session) {
    try {
        std::optional<Grade> grade = session.take_grade(state.setup.lesson);
        if (!grade) return;
        if (const std::optional<Setup>& failure = grade->failure) {
            const Setup typed = std::exchange(state.setup, *failure);
            state.setup.source = typed.source;
            state.setup.hardware = typed.hardware;
            select(state, failure->select.empty() ? Pick{.thread = 0} : parse_pick(failure->select));
            state.playback = {};
            state.camera = {};
            state.tab = grade->finding ? Tab::findings : Tab::memory;
        } else {
            state.shell.passed.insert(state.setup.lesson->id);
            attempt(state, [&] { note_passed(state.setup.lesson->id); });
        }
        state.attempt.grade = std::move(grade);
    } catch (const std::exception& error) {
        state.attempt.error = error.what();
    }
}

void exercise_panel(State& state, Session& session, const Rect& rect) {
    Panel panel("exercise", rect, px(18, 10));
    const LessonPtr lesson = state.setup.lesson;
    const Exercise& exercise = lesson->exercise.value();
    Rect title = panel.row(36);
    if (button("check", title.cut_right(px(110)).inset(0, px(2)), tr("Check"))) start_grading(state, session);
    hint(tr("Tries your kernel on many sizes and launches (Ctrl+Enter)"));
    title.cut_right(px(8));
    size_t& hints = state.attempt.hints_shown;
    if (state.attempt.grade && state.attempt.grade->passed()) {
        offer_next(state, title.cut_right(px(140)).inset(0, px(2)));
    } else if (hints < exercise.hints.size() && button("hint", title.cut_right(px(90)).inset(0, px(2)), tr("Hint"))) {
        ++hints;
    }
    const std::string_view name = translated(lesson->title);
    text(title.left(), name,
         fitted({18, state.shell.passed.contains(lesson->id) ? colour::good : colour::text, Face::strong}, name,
                title.width() - px(8)));
    panel.gap(4);
    panel.paragraph(translated(exercise.task), body);
    panel.gap(8);
    draw_grade(state, session, panel);
    for (size_t index = 0; index < std::min(hints, exercise.hints.size()); ++index)
        panel.paragraph(tr("Hint: {}", translated(exercise.hints[index])), note);
}

}  // namespace warplens::ui
