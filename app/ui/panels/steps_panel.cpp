// The step under way: its question, the learner's guess, and then the answer.
#include "ui/panels/steps.h"

namespace warplens::ui {
namespace {

constexpr ImVec2 step_padding{16, 7};
constexpr float side_width = 116;  ///< For the role, the position and the arrows.
constexpr float least_height = 56;
constexpr float guess_height = 38;
constexpr float show_me_width = 120;
constexpr float guess_box_width = 280;
constexpr float arrow_width = 26;

Style question_style(bool revealed) {
    if (revealed) return {desk_or_hall(16, 18), colour::muted};
    return {desk_or_hall(19, 22)};
}

Style answer_style() {
    return {desk_or_hall(18, 20)};
}

/// "Right.", what was said instead, or nothing where there was no guess.
Message verdict_on(const LessonStep& step, const std::string& guess) {
    if (guess.empty()) return {};
    std::string compared = guess;
    if (step.guess == GuessKind::number)
        std::erase_if(compared, [](char letter) { return letter == ',' || letter == ' '; });
    if (step.guess != GuessKind::words && compared == step.right) return tr("Right.");

    Message said = step.guess == GuessKind::choice ? translated(guess) : Message(abridged(guess, 40));
    if (step.guess == GuessKind::element) {
        const Selection clicked = parse_selection(guess);
        said = fmt::format("{}[{}]", clicked.array, clicked.element.value());
    }
    return step.guess == GuessKind::words ? tr("You said: {}.", said) : tr("Not quite. You said: {}.", said);
}

Message question_of(const Workspace& workspace) {
    return translated(current_step(workspace)->question);
}

/// The verdict has a line of its own only when it does not fit after the question.
bool verdict_fits_beside(const Workspace& workspace, const Message& verdict, float width) {
    return text_size(question_of(workspace) + "   " + verdict, question_style(true)).x <= width;
}

/// A number can be typed without clicking its box, which would take the keys that turn the steps.
void take_digits(GuidedStep& place) {
    constexpr size_t most_digits = 12;
    for (const ImWchar letter : ImGui::GetIO().InputQueueCharacters) {
        const bool is_digit = (letter >= '0' && letter <= '9') || letter == '-';
        if (is_digit && character_typed(static_cast<char>(letter)) && place.digits.size() < most_digits)
            place.digits += static_cast<char>(letter);
    }
    if (key_pressed(ImGuiKey_Backspace, true) && !place.digits.empty()) place.digits.pop_back();
    if (key_pressed(ImGuiKey_Enter) || key_pressed(ImGuiKey_KeypadEnter)) place.guess = place.digits;
}

/// Takes the learner's guess. Returns whether they would rather see the answer without one.
bool take_guess(const LessonStep& step, GuidedStep& place, Rect row) {
    std::string& guess = place.guess;
    const float size = desk_or_hall(16, 19);
    const bool gives_up = button("show me", row.cut_right(px(show_me_width), px(24)), tr("Show me"));
    if (step.guess == GuessKind::choice) {
        float words = 0;
        for (const std::string& choice : step.choices) words += text_size(translated(choice), {size}).x + px(44);
        const float shrink = std::min(1.0F, row.width() / words);
        for (size_t index = 0; index < step.choices.size(); ++index) {
            const Message label = translated(step.choices[index]);
            const Rect box = row.cut_left((text_size(label, {size}).x + px(34)) * shrink, px(10) * shrink);
            if (button(fmt::format("choice {}", index), box, label, size)) guess = step.choices[index];
        }
    } else if (step.guess == GuessKind::element) {
        text_in(row, tr("Click your guess in the picture."), {size, colour::accent});
    } else {
        if (step.guess == GuessKind::number) take_digits(place);
        const Message prompt =
            step.guess == GuessKind::number ? tr("Type a number, then Enter") : tr("Type your guess, then Enter");
        guess = prompt_box("guess", row.cut_left(std::min(px(guess_box_width), row.width())),
                           place.digits.empty() ? prompt : Message(place.digits))
                    .value_or(guess);
    }
    return gives_up;
}

void draw_answer(const Workspace& workspace, Rect area) {
    const LessonStep& step = *current_step(workspace);
    const Message verdict = verdict_on(step, workspace.step->guess);
    Style style = question_style(true);
    const ImVec2 after_question = area.min + ImVec2(text_size(question_of(workspace) + "   ", style).x, 0);
    area.cut_top(paragraph(area.min, area.width(), question_of(workspace), style));

    style.colour = verdict == tr("Right.") ? colour::good : colour::amber;
    if (verdict_fits_beside(workspace, verdict, area.width())) {
        paragraph(after_question, area.width(), verdict, style);
    } else if (!verdict.empty()) {
        area.cut_top(paragraph(area.min, area.width(), verdict, style));
    }
    paragraph(area.min, area.width(), translated(step.answer), answer_style());
}

void draw_role(StepRole role, const Rect& row) {
    switch (role) {
    case StepRole::predict: text_in(row, tr("Predict"), {19, colour::accent, Face::strong}); break;
    case StepRole::break_it: text_in(row, tr("Break it"), {19, colour::amber, Face::strong}); break;
    case StepRole::mend_it: text_in(row, tr("Mend it"), {19, colour::good, Face::strong}); break;
    }
}

/// What stands at the right of the words: a way out of the steps, and at the desk a way on.
float buttons_width(const Workspace& workspace) {
    if (is_presenting()) return 0;
    return px(workspace.step->revealed ? show_me_width + 30 : arrow_width + 8);
}

}  // namespace

void steps_invitation(Workspace& workspace, const Rect& rect) {
    const Panel panel("steps", rect, px(16, 12));
    const Message label = tr("Start the {}", counted(workspace.document.lesson()->steps.size(), "guided step"));
    if (button("start steps", panel.rest(), label)) ask_question(workspace, 0);
    hint(tr("Each asks for your guess, and then runs the launch (PageDown)"));
}

float steps_height(const Workspace& workspace, float width) {
    const LessonStep& step = *current_step(workspace);
    const bool revealed = workspace.step->revealed;
    width -= px(2 * step_padding.x + side_width) + buttons_width(workspace);

    float height = text_size(question_of(workspace), question_style(revealed), width).y;
    height += revealed ? text_size(translated(step.answer), answer_style(), width).y : px(guess_height);
    const Message verdict = revealed ? verdict_on(step, workspace.step->guess) : "";
    if (!verdict.empty() && !verdict_fits_beside(workspace, verdict, width))
        height += text_size(verdict, question_style(true), width).y;
    return std::max(height + px(2 * step_padding.y + 1), px(least_height + desk_or_hall(8, 1) + 2 * step_padding.y));
}

void steps_panel(Workspace& workspace, const Rect& rect) {
    const Panel panel("steps", rect, px(step_padding.x, step_padding.y), dimmed(colour::accent, 0.1F));
    const LessonStep& step = *current_step(workspace);
    const size_t count = workspace.document.lesson()->steps.size();
    GuidedStep& place = *workspace.step;
    Rect area = panel.rest();

    Rect side = area.cut_left(px(side_width - 14), px(14));
    draw_role(step.role, side.cut_top(px(name_row)));
    Rect arrows = side.cut_top(px(name_row));
    arrows.min.x -= px(10);
    const bool back = icon_button("previous question", arrows.cut_left(px(arrow_width)), Icon::back, "");
    const bool skips = icon_button("next question", arrows.cut_right(px(arrow_width)), Icon::forward, "");
    fitted_text(arrows.centre(), tr("{} of {}", place.index + 1, count), caption, arrows.width(), Align::centre);

    Rect buttons = area.cut_right(buttons_width(workspace));
    bool leaves = !is_presenting() &&
                  icon_button("leave steps", Rect(buttons).cut_right(px(arrow_width)).cut_top(px(arrow_width)),
                              Icon::close, tr("Leave the steps (R)"));
    bool turns = false;
    if (!place.revealed) {
        paragraph(area.min, area.width(), question_of(workspace), question_style(false));
        turns = take_guess(step, place, area.cut_bottom(px(control_height))) || !place.guess.empty();
    } else if (is_presenting()) {
        draw_answer(workspace, area);
        turns = touch("turn step", area).clicked;
    } else {
        draw_answer(workspace, area);
        const bool is_last = place.index + 1 == count;
        turns = button("next", buttons.cut_bottom(px(control_height)).cut_right(px(show_me_width + 20)),
                       is_last ? tr("Finish") : tr("Next question"));
        leaves = leaves || (turns && is_last);
    }

    if (leaves) {
        leave_steps(workspace);
    } else if (back || skips) {
        skip_step(workspace, skips);
    } else if (turns) {
        turn_step(workspace, true);
    }
}

}  // namespace warplens::ui
