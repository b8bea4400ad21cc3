#include "ui/state.h"

#include "scene/specs.h"

namespace warplens::ui {

Pick parse_pick(const std::string& text) {
    const auto [array, index] = parse_assignment(text, ':');
    return {.array = array, .element = static_cast<i64>(parse_value(Scalar::i64, index))};
}

void open_setup(State& state, const Setup& setup) {
    state = {.setup = setup,
             .own = state.own,
             .colour = setup.lesson->colour,
             .editor = {.generation = state.editor.generation},
             .dialog = {.folder = state.dialog.folder},
             .tab = state.tab,
             .lab = {.pinned = state.lab.pinned, .pinned_sweep = state.lab.pinned_sweep}};
    state.selected = setup.select.empty() ? Pick{.thread = 0} : parse_pick(setup.select);
    state.reveal_selection = setup.select != setup.lesson->settings.select && setup.view() != ViewKind::tile;
}

void open_scene(State& state, const SavedScene& scene) {
    open_setup(state, scene.setup);
    const ViewSettings& view = scene.view;
    state.colour = view.colour;
    state.tint_image = view.tint_image;
    state.show_before = view.show_before;
    state.camera = {view.zoom, view.x, view.y};
    if (view.thread) state.selected.thread = view.thread;
    if (scene.setup.file.extension() != ".toml") return;
    state.reveal_selection = false;
    state.saved_to = scene.setup.file;
    state.dialog.folder = scene.setup.file.parent_path();
}

SavedScene saved_scene(const State& state) {
    SavedScene scene{state.setup,
                     {state.colour, state.tint_image, state.show_before, state.selected.thread, state.camera.zoom,
                      state.camera.x, state.camera.y}};
    scene.setup.select =
        state.selected.element ? state.selected.array + ":" + std::to_string(*state.selected.element) : "";
    return scene;
}

void select(State& state, const Pick& pick) {
    state.selected = pick;
    state.finding.reset();
    state.seek_finding = false;
}

}  // namespace warplens::ui
