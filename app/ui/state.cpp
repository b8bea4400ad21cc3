#include "ui/state.h"

#include "scene/specs.h"

namespace warplens::ui {

Pick parse_pick(const std::string& text) {
    const auto [array, index] = parse_assignment(text, ':');
    return {.array = array, .element = static_cast<i64>(parse_value(Scalar::i64, index))};
}

void open_setup(State& state, const Setup& setup) {
    state = {.setup = setup,
             .own = state.setup.lesson && state.setup.lesson->id.empty() ? state.setup : state.own,
             .shell = state.shell,
             .colour = setup.lesson->colour,
             .editor = {.generation = state.editor.generation},
             .dialog = {.folder = state.dialog.folder},
             .tab = state.tab,
             .lab = {.pinned = state.lab.pinned, .pinned_sweep = state.lab.pinned_sweep}};
    state.shell.exporting.reset();
    state.editor.is_open = setup.lesson->exercise.has_value();
    if (state.editor.is_open) state.tab = Tab::findings;
    state.selected = setup.select.empty() ? Pick{.thread = 0} : parse_pick(setup.select);
    state.reveal_selection = setup.select != setup.lesson->settings.select && setup.view() != ViewKind::tile;
}

void open_lesson(State& state, const LessonPtr& lesson) {
    open_setup(state, open_variant(lesson, 0, state.setup.hardware));
}

void choose_variant(State& state, size_t variant) {
    const std::string opening = state.setup.select;
    switch_variant(state.setup, variant);
    state.notice = {};
    state.playback.blocks.reset();
    if (state.setup.select != opening)
        select(state, state.setup.select.empty() ? Pick{.thread = 0} : parse_pick(state.setup.select));
}

void ask_for_file(State& state, DialogKind kind) {
    constexpr std::array endings{"", "", ".toml", "_program.cu", ".png", "_frames"};
    std::string name = std::filesystem::path(state.setup.code().code.file_name).stem().string() +
                       endings.at(static_cast<size_t>(kind));
    if (kind == DialogKind::save && !state.saved_to.empty()) name = state.saved_to.filename().string();
    state.dialog = {.kind = kind, .folder = state.dialog.folder, .name = kind == DialogKind::open ? "" : name};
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
