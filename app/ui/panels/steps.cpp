#include "ui/panels/steps.h"

namespace warplens::ui {
namespace {

constexpr float text_padding = 16;
constexpr float height_without_words = 98;
constexpr float arrow_width = 28;
constexpr float position_width = 64;
constexpr float step_button_width = 150;
constexpr float role_width = 124;

const LessonStep& step_of(const Workspace& workspace) {
    return workspace.document.lesson()->steps.at(workspace.step.index);
}

Message words_of(const Workspace& workspace) {
    return translated(workspace.step.revealed ? step_of(workspace).answer : step_of(workspace).question);
}

void draw_role(const Workspace& workspace, ImVec2 anchor, float size) {
    switch (step_of(workspace).role) {
    case StepRole::predict: text(anchor, tr("Predict"), {size, colour::text, Face::strong}); break;
    case StepRole::break_it: text(anchor, tr("Break it"), {size, colour::amber, Face::strong}); break;
    case StepRole::mend_it: text(anchor, tr("Mend it"), {size, colour::good, Face::strong}); break;
    }
}

std::string position_of(const Workspace& workspace) {
    return tr("{} of {}", workspace.step.index + 1, workspace.document.lesson()->steps.size());
}

}  // namespace

void present_answer(Workspace& workspace, size_t index) {
    const LessonStep& step = workspace.document.lesson()->steps.at(index);
    workspace.step = {index, true};
    if (step.tab) workspace.tab = *step.tab;
    if (step.colour) workspace.colour = *step.colour;
    if (step.sweep) workspace.timing.wishes.sweep_kind = *step.sweep;
    workspace.timing.wishes.sweeps = step.sweep.has_value();
    workspace.timing.wishes.launch.large = step.large;
}

void go_to_step(Workspace& workspace, size_t index, bool revealed) {
    const LessonPtr lesson = workspace.document.lesson();
    const Hardware hardware = workspace.document.hardware;
    const bool mends = lesson->steps.at(index).role == StepRole::mend_it && index > 0;
    if (revealed || mends) {
        const size_t shown = revealed ? index : index - 1;
        open_document(workspace, open_step(lesson, lesson->steps[shown], hardware));
        present_answer(workspace, shown);
    } else {
        open_document(workspace, open_variant(lesson, 0, hardware));
        if (workspace.tab == Tab::device) workspace.tab = Tab::timing;
    }
    workspace.step = {index, revealed};
}

void turn_step(Workspace& workspace, bool forward) {
    if (!has_steps(workspace.document)) return;
    // Each step has two pages: its question and its answer.
    const size_t pages = 2 * workspace.document.lesson()->steps.size();
    const size_t page = 2 * workspace.step.index + (workspace.step.revealed ? 1 : 0);
    if (forward ? page + 1 >= pages : page == 0) return;
    const size_t next = forward ? page + 1 : page - 1;
    go_to_step(workspace, next / 2, next % 2 == 1);
}

float steps_height(const Workspace& workspace, float width) {
    return !has_steps(workspace.document)
               ? 0
               : text_size(words_of(workspace), body, width - px(2 * text_padding)).y + px(height_without_words);
}

void steps_panel(Workspace& workspace, const Rect& rect) {
    Panel panel("steps", rect, px(text_padding, 8));
    const size_t count = workspace.document.lesson()->steps.size();
    const size_t index = workspace.step.index;
    Rect title = panel.row(control_height);
    draw_role(workspace, title.left(), 18);
    const bool next = icon_button("next question", title.cut_right(px(arrow_width)), Icon::forward, "");
    text(title.cut_right(px(position_width)).centre(), position_of(workspace), caption, Align::centre);
    const bool previous = icon_button("previous question", title.cut_right(px(arrow_width)), Icon::back, "");
    panel.paragraph(words_of(workspace), workspace.step.revealed ? body : note);
    panel.gap(10);
    const bool revealed = workspace.step.revealed;
    const Message onward = index + 1 < count ? tr("Next question") : tr("Start again");
    const Message label = revealed ? onward : tr("Show me");
    const bool pressed =
        button(revealed ? "next" : "show me", panel.row(button_height).cut_left(px(step_button_width)), label);
    if (next || (pressed && revealed)) {
        go_to_step(workspace, (index + 1) % count, false);
    } else if (previous || pressed) {
        go_to_step(workspace, previous ? (index + count - 1) % count : index, pressed);
    }
}

void steps_strip(Workspace& workspace, const Rect& rect) {
    const Panel panel("steps", rect, px(20, 6));
    Rect area = panel.rest();
    const Rect side = area.cut_left(px(role_width));
    draw_role(workspace, side.left() - px(0, 13), 21);
    text(side.left() + px(0, 15), position_of(workspace), note);
    sentence(area, words_of(workspace), {25, workspace.step.revealed ? colour::text : colour::accent});
    if (touch("turn step", rect).clicked) turn_step(workspace, true);
}

}  // namespace warplens::ui
