#include "ui/steps.h"

namespace warplens::ui {
namespace {

const Preset& step_of(const State& state) {
    return state.setup.lesson->presets.at(state.step.index);
}

std::string_view words_of(const State& state) {
    return translated(state.step.revealed ? step_of(state).answer : step_of(state).question);
}

Rect draw_role(const State& state, ImVec2 anchor, float size) {
    constexpr std::array roles{phrase("Predict"), phrase("Break it"), phrase("Mend it")};
    const auto role = static_cast<size_t>(step_of(state).role);
    return text(anchor, translated(roles.at(role)),
                {size, std::array{colour::text, colour::amber, colour::good}.at(role), Face::strong});
}

std::string position_of(const State& state) {
    return tr("{} of {}", state.step.index + 1, state.setup.lesson->presets.size());
}

}  // namespace

void present_answer(State& state, size_t index) {
    const Preset& preset = state.setup.lesson->presets.at(index);
    state.step = {index, true};
    if (preset.tab) state.tab = static_cast<Tab>(*preset.tab);
    if (preset.colour) state.colour = *preset.colour;
    if (preset.sweep) state.lab.kind = static_cast<SweepKind>(*preset.sweep);
    state.lab.shows_sweep = preset.sweep.has_value();
    state.lab.choice.large = preset.large;
}

void go_to_step(State& state, size_t index, bool revealed) {
    const LessonPtr lesson = state.setup.lesson;
    const Hardware hardware = state.setup.hardware;
    const bool mends = lesson->presets.at(index).role == StepRole::mend_it && index > 0;
    if (revealed || mends) {
        const size_t shown = revealed ? index : index - 1;
        open_setup(state, open_preset(lesson, lesson->presets[shown], hardware));
        present_answer(state, shown);
    } else {
        open_setup(state, open_variant(lesson, 0, hardware));
        if (state.tab == Tab::device) state.tab = Tab::timing;
    }
    state.step = {index, revealed};
}

void turn_step(State& state, bool forward) {
    const size_t pages = 2 * state.setup.lesson->presets.size();
    const size_t page = 2 * state.step.index + (state.step.revealed ? 1 : 0);
    if (forward ? page + 1 >= pages : page == 0) return;
    const size_t next = forward ? page + 1 : page - 1;
    go_to_step(state, next / 2, next % 2 == 1);
}

float steps_height(const State& state, float width) {
    return state.setup.lesson->presets.empty() ? 0 : text_size(words_of(state), body, width - px(32)).y + px(98);
}

void steps_panel(State& state, const Rect& rect) {
    Panel panel("steps", rect, px(16, 8));
    const size_t count = state.setup.lesson->presets.size();
    const size_t index = state.step.index;
    Rect title = panel.row(32);
    draw_role(state, title.left(), 18);
    const bool next = icon_button("next question", title.cut_right(px(28)), Icon::forward, "");
    text(title.cut_right(px(64)).centre(), position_of(state), caption, Align::centre);
    const bool previous = icon_button("previous question", title.cut_right(px(28)), Icon::back, "");
    panel.paragraph(words_of(state), state.step.revealed ? body : note);
    panel.gap(10);
    const bool revealed = state.step.revealed;
    const std::string label = revealed ? (index + 1 < count ? tr("Next question") : tr("Start again")) : tr("Show me");
    const bool pressed = button(revealed ? "next" : "show me", panel.row(34).cut_left(px(150)), label);
    if (next || (pressed && revealed)) {
        go_to_step(state, (index + 1) % count, false);
    } else if (previous || pressed) {
        go_to_step(state, previous ? (index + count - 1) % count : index, pressed);
    }
}

void steps_strip(State& state, const Rect& rect) {
    const Panel panel("steps", rect, px(20, 6));
    Rect area = panel.rest();
    const Rect side = area.cut_left(px(124));
    draw_role(state, side.left() - px(0, 13), 21);
    text(side.left() + px(0, 15), position_of(state), note);
    sentence(area, words_of(state), {25, state.step.revealed ? colour::text : colour::accent});
    if (touch("turn step", rect).clicked) turn_step(state, true);
}

}  // namespace warplens::ui
