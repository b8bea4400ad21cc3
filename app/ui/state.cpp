#include "ui/state.h"

#include "scene/specs.h"

namespace warplens::ui {

Pick parse_pick(const std::string& text) {
    const auto [array, index] = parse_assignment(text, ':');
    return {.array = array, .element = static_cast<i64>(parse_value(Scalar::i64, index))};
}

void open_setup(State& state, const Setup& setup) {
    state = {.setup = setup, .own = state.own, .colour = setup.lesson->colour, .tab = state.tab};
    state.selected = setup.select.empty() ? Pick{.thread = 0} : parse_pick(setup.select);
    state.reveal_selection = setup.select != setup.lesson->settings.select && setup.lesson->view != ViewKind::tile;
}

void select(State& state, const Pick& pick) {
    state.selected = pick;
    state.finding.reset();
    state.seek_finding = false;
}

}  // namespace warplens::ui
