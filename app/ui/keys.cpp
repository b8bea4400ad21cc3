// The keys that work everywhere, and the sheet that lists them all.
#include "ui/panels.h"
#include "ui/steps.h"

namespace warplens::ui {
namespace {

bool chord(ImGuiKeyChord keys) {
    return ImGui::Shortcut(keys, ImGuiInputFlags_RouteAlways);
}

/// 1, -1 or 0.
int way_of(ImGuiKey down, ImGuiKey up) {
    return static_cast<int>(key_pressed(up, true)) - static_cast<int>(key_pressed(down, true));
}

size_t moved(size_t index, int way, size_t count) {
    return (index + count + way) % count;
}

void launch_keys(State& state, const Session& session) {
    Setup& setup = state.setup;
    Launch launch = launch_in_force(setup, session.shown());
    if (const int way = way_of(ImGuiKey_LeftBracket, ImGuiKey_RightBracket)) {
        launch.block.x = std::clamp(way > 0 ? launch.block.x * 2 : launch.block.x / 2, 1U, 2048U);
        set_block(setup, launch.block);
    }
    if (const int way = way_of(ImGuiKey_Comma, ImGuiKey_Period)) {
        launch.grid.x = std::max(launch.grid.x + way, 1U);
        set_grid(setup, launch.grid);
    }
    if (const int way = way_of(ImGuiKey_UpArrow, ImGuiKey_DownArrow); way != 0 && launch.threads() > 0)
        select(state, {.thread = static_cast<ThreadId>(moved(state.focused_thread, way, launch.threads()))});
    if (key_pressed(ImGuiKey_K))
        choose_variant(state, moved(setup.variant, ImGui::GetIO().KeyShift ? -1 : 1, setup.lesson->variants.size()));
}

void course_keys(State& state, Session& session) {
    const std::vector<LessonPtr>& all = all_lessons();
    if (const int way = way_of(ImGuiKey_PageUp, ImGuiKey_PageDown)) turn_step(state, way > 0);
    if (const int way = way_of(ImGuiKey_P, ImGuiKey_N)) {
        const auto here = std::ranges::find(all, state.setup.lesson);
        open_lesson(state, here == all.end() ? all.front() : all[moved(here - all.begin(), way, all.size())]);
    }
    const std::vector<LessonPtr> tabs = tabbed_lessons(state);
    for (size_t index = 0; index < std::min<size_t>(tabs.size(), 9); ++index) {
        if (key_pressed(static_cast<ImGuiKey>(ImGuiKey_1 + index))) open_tab(state, tabs[index]);
    }
    if (key_pressed(ImGuiKey_R)) {
        Setup opening =
            state.setup.lesson->id.empty() ? state.setup : open_variant(state.setup.lesson, 0, state.setup.hardware);
        forget_arguments(opening);
        open_setup(state, opening);
    }
    if (key_pressed(ImGuiKey_H)) ++state.attempt.hints_shown;
    // The editor owns Enter while it is active, which would hide it from a shortcut.
    if (ImGui::IsKeyChordPressed(ImGuiKeyChord{ImGuiMod_Ctrl} | ImGuiKey_Enter)) start_grading(state, session);
}

void view_keys(State& state) {
    Shell& shell = state.shell;
    if (ImGui::IsKeyPressed(ImGuiKey_F5, false) ||
        (shell.presents && key_pressed(ImGuiKey_Escape) && !shell.shows_keys))
        shell.presents = !shell.presents;
    if (key_pressed(ImGuiKey_T)) shell.preferences.light = !shell.preferences.light;
    if (key_pressed(ImGuiKey_L))
        shell.preferences.language = language_for(shell.preferences.language) == "en" ? "ko" : "en";
    if (key_pressed(ImGuiKey_C)) {
        state.colour = static_cast<ColourBy>(moved(static_cast<size_t>(state.colour), 1, colour_names.size()));
        state.tint_image = state.colour != ColourBy::pass;
    }
    if (key_pressed(ImGuiKey_D))
        state.tab = static_cast<Tab>(moved(static_cast<size_t>(state.tab), 1, tab_names.size()));
    if (key_pressed(ImGuiKey_S)) state.lab.shows_sweep = !state.lab.shows_sweep;
    if (key_pressed(ImGuiKey_B))
        state.playback = {.steps_block = !state.playback.steps_block,
                          .step_by = state.playback.step_by,
                          .speed = state.playback.speed};
    if (ImGui::IsKeyPressed(ImGuiKey_F2, false)) state.editor.wants_focus = state.editor.is_open = true;
    if (chord(ImGuiKeyChord{ImGuiMod_Ctrl} | ImGuiKey_Equal)) change_zoom(shell.preferences, 1);
    if (chord(ImGuiKeyChord{ImGuiMod_Ctrl} | ImGuiKey_Minus)) change_zoom(shell.preferences, -1);
    if (chord(ImGuiKeyChord{ImGuiMod_Ctrl} | ImGuiKey_0)) shell.preferences.zoom_percent = 100;
}

}  // namespace

void change_zoom(Preferences& preferences, int way) {
    preferences.zoom_percent = std::clamp(preferences.zoom_percent + 10 * way, 80, 130);
}

void handle_keys(State& state, Session& session) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool asks =
        ImGui::IsKeyPressed(ImGuiKey_F1, false) || (!io.WantTextInput && io.InputQueueCharacters.contains('?'));
    for (const auto& [key, kind] : {std::pair{ImGuiKey_O, DialogKind::open},
                                    {ImGuiKey_S, DialogKind::save},
                                    {ImGuiKey_E, DialogKind::export_program},
                                    {ImGuiKey_P, DialogKind::export_picture},
                                    {ImGuiKey_F, DialogKind::export_frames}}) {
        if (chord(ImGuiKeyChord{ImGuiMod_Ctrl} | key)) ask_for_file(state, kind);
    }
    view_keys(state);
    course_keys(state, session);
    launch_keys(state, session);
    if (asks) state.shell.shows_keys = !state.shell.shows_keys;
}

void keys_sheet(State& state) {
    constexpr std::array<std::pair<const char*, const char*>, 26> keys{
        {{"PgDn  PgUp", phrase("Next or previous step")},
         {"R", phrase("Reset the lesson")},
         {"N  P", phrase("Next or previous lesson")},
         {"1 … 5", phrase("The core lessons, and your kernel")},
         {"K  Shift+K", phrase("Next or previous kernel")},
         {"[  ]", phrase("Halve or double the block")},
         {",  .", phrase("One block fewer or more")},
         {"↑  ↓", phrase("Select another thread")},
         {"Space", phrase("Play or pause")},
         {"←  →", phrase("One step of the playback")},
         {"Home  End", phrase("Its start or end")},
         {"B", phrase("Step a block, or the launch")},
         {"+  -  0", phrase("Zoom the picture")},
         {"F5  Esc", phrase("Start or stop presenting")},
         {"C", phrase("Colour by something else")},
         {"D", phrase("The next tab of results")},
         {"S", phrase("Sweeps")},
         {"F2  Esc", phrase("Edit the kernel, or stop")},
         {"Ctrl+Enter  H", phrase("Check an exercise; a hint")},
         {"T", phrase("Light or dark")},
         {"L", phrase("English or Korean")},
         {"Ctrl + - 0", phrase("Zoom the text")},
         {"Ctrl+O  Ctrl+S", phrase("Open; save a scene")},
         {"Ctrl+E", phrase("Export a program")},
         {"Ctrl+P  Ctrl+F", phrase("Export the picture; frames")},
         {"?  F1", phrase("This list")}}};
    const ImVec2 size = px(980, 530);
    const Sheet sheet("keys", Rect::at((ImGui::GetIO().DisplaySize - size) / 2, size), state.shell.shows_keys);
    if (!sheet.is_open()) return;
    Panel panel("keys", sheet.rect(), px(28, 16));
    text(panel.row(44).left(), tr("Keys"), {21, colour::text, Face::strong});
    for (size_t index = 0; index < keys.size() / 2; ++index) {
        Rect row = panel.row(34);
        for (const auto& [key, meaning] : {keys.at(index), keys.at(index + keys.size() / 2)}) {
            Rect cell = row.cut_left(panel.rest().width() / 2);
            text(cell.cut_left(px(160)).left(), key, mono(16, colour::accent));
            text(cell.left(), translated(meaning), fitted({17}, translated(meaning), cell.width() - px(10)));
        }
    }
}

}  // namespace warplens::ui
