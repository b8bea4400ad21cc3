// The step under way: its question, the learner's guess, and then the answer.
#include "ui/panels/steps.h"

namespace warplens::ui {
namespace {

constexpr ImVec2 step_padding{16, 7};
constexpr float side_width = 116;  ///< For the role, the position and the arrows.
constexpr float least_height = 56;
constexpr float guess_height = 38;
constexpr float show_me_width = 120;
constexpr float guess_box_width = 300;
constexpr float arrow_width = 26;

/// The step's words and choices in a column of some width, in type that is `scale` times the usual size.
struct StepText {
    const Workspace& workspace;
    float width = 0;
    float scale = 1;

    [[nodiscard]] const LessonStep& step() const { return *current_step(workspace); }
    [[nodiscard]] const GuidedStep& place() const { return workspace.step.value(); }
    [[nodiscard]] Message question() const { return translated(step().question); }
    [[nodiscard]] Style question_style() const {
        if (place().revealed) return prose({desk_or_hall(16, 18) * std::min(scale, 1.1F), colour::muted});
        return prose({desk_or_hall(19, 22) * scale});
    }
    [[nodiscard]] Style answer_style() const { return prose({desk_or_hall(18, 20) * scale}); }
    [[nodiscard]] float choice_size() const { return desk_or_hall(16, 19) * std::min(scale, 1.1F); }
};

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

/// The verdict has a line of its own only when it does not fit after the question.
bool verdict_fits_beside(const StepText& words, const Message& verdict) {
    return text_size(words.question() + "   " + verdict, words.question_style()).x <= words.width;
}

/// From the corner of the first, in as many rows as they need. The last is "Show me".
std::vector<Rect> guess_boxes(const StepText& words) {
    std::vector<float> widths;
    for (const std::string& choice : words.step().choices)
        widths.push_back(std::min(text_size(translated(choice), {words.choice_size()}).x + px(34), words.width));
    if (widths.empty()) widths.push_back(std::min(px(guess_box_width), words.width));
    widths.push_back(px(show_me_width));

    std::vector<Rect> boxes;
    ImVec2 corner(0, px(guess_height - control_height));
    for (const float width : widths) {
        if (corner.x > 0 && corner.x + width > words.width) corner = {0, corner.y + px(guess_height)};
        boxes.push_back(Rect::at(corner, {width, px(control_height)}));
        corner.x += width + px(10);
    }
    boxes.back() = Rect::at({words.width - widths.back(), corner.y}, boxes.back().size());
    return boxes;
}

float height_of(const StepText& words) {
    const float question = text_size(words.question(), words.question_style(), words.width).y;
    if (!words.place().revealed) return question + guess_boxes(words).back().max.y;
    const Message verdict = verdict_on(words.step(), words.place().guess);
    const bool has_line = !verdict.empty() && !verdict_fits_beside(words, verdict);
    return question + (has_line ? text_size(verdict, words.question_style(), words.width).y : 0) +
           text_size(translated(words.step().answer), words.answer_style(), words.width).y;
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
bool take_guess(const StepText& words, GuidedStep& place, ImVec2 corner) {
    const LessonStep& step = words.step();
    std::vector<Rect> boxes = guess_boxes(words);
    for (Rect& box : boxes) box = Rect::at(corner + box.min, box.size());
    if (step.guess == GuessKind::choice) {
        for (size_t index = 0; index < step.choices.size(); ++index) {
            if (button(fmt::format("choice {}", index), boxes[index], translated(step.choices[index]),
                       words.choice_size()))
                place.guess = step.choices[index];
        }
    } else if (step.guess == GuessKind::element) {
        text_in(boxes[0], tr("Click your guess in the picture."), {words.choice_size(), colour::accent});
    } else {
        if (step.guess == GuessKind::number) take_digits(place);
        const Message prompt =
            step.guess == GuessKind::number ? tr("Type a number, then Enter") : tr("Type your guess, then Enter");
        place.guess =
            prompt_box("guess", boxes[0], place.digits.empty() ? prompt : Message(place.digits)).value_or(place.guess);
    }
    return button("show me", boxes.back(), tr("Show me"));
}

void draw_answer(const StepText& words, Rect area) {
    const Message verdict = verdict_on(words.step(), words.place().guess);
    Style style = words.question_style();
    const ImVec2 after_question = area.min + ImVec2(text_size(words.question() + "   ", style).x, 0);
    area.cut_top(paragraph(area.min, area.width(), words.question(), style));

    style = {style.size, verdict == tr("Right.") ? colour::good : colour::amber};
    if (verdict_fits_beside(words, verdict)) {
        paragraph(after_question, area.width(), verdict, style);
    } else if (!verdict.empty()) {
        area.cut_top(paragraph(area.min, area.width(), verdict, style));
    }
    paragraph(area.min, area.width(), translated(words.step().answer), words.answer_style());
}

void draw_role(StepRole role, const Rect& row) {
    constexpr std::array inks{colour::accent, colour::amber, colour::good};
    text_in(row, title_of(role), {19, inks.at(static_cast<size_t>(role)), Face::strong});
}

/// What stands at the right of the words: a way out of the steps, and at the desk a way on.
float buttons_width(const Workspace& workspace) {
    if (is_presenting()) return 0;
    return px(workspace.step->revealed ? show_me_width + 30 : arrow_width + 8);
}

/// The parts of the panel.
struct StepPlaces {
    Rect role;
    Rect arrows;
    Rect words;
    Rect buttons;
};

void draw_step(Workspace& workspace, StepPlaces places, float scale) {
    const StepText words{workspace, places.words.width(), scale};
    const size_t count = workspace.document.lesson()->steps.size();
    GuidedStep& place = *workspace.step;
    auto& [role, arrows, area, buttons] = places;

    draw_role(words.step().role, role);
    const bool back = icon_button("previous question", arrows.cut_left(px(arrow_width)), Icon::back, "");
    const bool skips = icon_button("next question", arrows.cut_right(px(arrow_width)), Icon::forward, "");
    fitted_text(arrows.centre(), tr("{} of {}", place.index + 1, count), caption, arrows.width(), Align::centre);

    bool leaves = !is_presenting() &&
                  icon_button("leave steps", Rect(buttons).cut_right(px(arrow_width)).cut_top(px(arrow_width)),
                              Icon::close, tr("Leave the steps (R)"));
    bool turns = false;
    if (!place.revealed) {
        area.cut_top(paragraph(area.min, area.width(), words.question(), words.question_style()));
        turns = take_guess(words, place, area.min) || !place.guess.empty();
    } else if (is_presenting()) {
        draw_answer(words, area);
        turns = touch("turn step", area).clicked;
    } else {
        draw_answer(words, area);
        const bool is_last = place.index + 1 == count;
        turns = main_button("next", buttons.cut_bottom(px(control_height)).cut_right(px(show_me_width + 20)),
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

Message start_label(const Workspace& workspace) {
    return tr("Start the {}", counted(workspace.document.lesson()->steps.size(), "guided step"));
}

}  // namespace

void steps_invitation(Workspace& workspace, const Rect& rect) {
    const Panel panel("steps", rect, px(16, 12));
    if (button("start steps", panel.rest(), start_label(workspace))) ask_question(workspace, 0);
    hint(tr("Each asks for your guess, and then runs the launch (PageDown)"));
}

void steps_banner(Workspace& workspace, const Rect& rect) {
    constexpr float start_width = 240;
    const Panel panel("steps", rect, px(step_padding.x, 11), dimmed(colour::accent, 0.16F));
    Rect row = panel.rest();
    const bool starts = main_button("start steps", row.cut_left(px(start_width), px(16)), start_label(workspace));
    sentence(row, tr("New here? Each step asks for your guess, and then shows the answer in the picture."), {18});
    if (starts) ask_question(workspace, 0);
}

float steps_height(const Workspace& workspace, float width) {
    const float height = height_of({workspace, width - px(2 * step_padding.x + side_width) - buttons_width(workspace)});
    return std::max(height + px(2 * step_padding.y + 1), px(least_height + desk_or_hall(8, 1) + 2 * step_padding.y));
}

void steps_panel(Workspace& workspace, const Rect& rect) {
    const Panel panel("steps", rect, px(step_padding.x, step_padding.y), dimmed(colour::accent, 0.1F));
    Rect area = panel.rest();
    Rect side = area.cut_left(px(side_width - 14), px(14));
    const Rect role = side.cut_top(px(name_row));
    side.min.x -= px(10);
    const Rect buttons = area.cut_right(buttons_width(workspace));
    draw_step(workspace, {role, side.cut_top(px(name_row)), area, buttons}, 1);
}

void steps_card(Workspace& workspace, const Rect& rect) {
    constexpr float largest = 1.3F;
    constexpr float smallest = 0.8F;
    const Panel panel("steps", rect, px(step_padding.x, step_padding.y), dimmed(colour::accent, 0.1F));
    Rect area = panel.rest();
    Rect top = area.cut_top(px(name_row), px(2));
    float scale = largest;
    while (scale > smallest && height_of({workspace, area.width(), scale}) > area.height()) scale -= 0.05F;
    const Rect arrows = top.cut_right(px(side_width));
    draw_step(workspace, {top, arrows, area}, scale);
}

}  // namespace warplens::ui
