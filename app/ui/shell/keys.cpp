// The keys that work everywhere.
#include "formats/catalogue.h"
#include "formats/lessons/lesson_library.h"
#include "ui/panels/panels.h"
#include "ui/panels/steps.h"
#include "ui/shell/shell.h"

// After theme.h, which configures ImGui.
#include <imgui_internal.h>

namespace warplens::ui {
namespace {

bool ctrl_and(ImGuiKey key) {
    return ImGui::Shortcut(ImGuiKeyChord{ImGuiMod_Ctrl} | key, ImGuiInputFlags_RouteAlways);
}

/// 1, -1 or 0.
int way_of(ImGuiKey down, ImGuiKey up, bool repeats = false) {
    return static_cast<int>(key_pressed(up, repeats)) - static_cast<int>(key_pressed(down, repeats));
}

int way_of(char down, char up) {
    return static_cast<int>(character_typed(up)) - static_cast<int>(character_typed(down));
}

size_t moved(size_t index, int way, size_t count) {
    return (index + count + way) % count;
}

void launch_keys(Workspace& workspace, const Session& session) {
    Document& document = workspace.document;
    LaunchConfig launch = launch_in_force(document, session.shown());
    // A question is about its own launch, which therefore holds still.
    if (const int way = way_of('[', ']'); way != 0 && !document.before_launch) {
        launch.block.x = std::clamp(way > 0 ? launch.block.x * 2 : launch.block.x / 2, 1U, 2048U);
        set_block_axis(document, launch.block, 0);
    }
    if (const int way = way_of(',', '.'); way != 0 && !document.before_launch) {
        launch.grid.x = way > 0 ? launch.grid.x + 1 : std::max(launch.grid.x, 2U) - 1;
        set_grid(document, launch.grid);
    }
    if (const int way = way_of(ImGuiKey_UpArrow, ImGuiKey_DownArrow, true); way != 0 && launch.threads() > 0) {
        const u64 step = ImGui::GetIO().KeyShift ? launch.block.count() : 1;
        const u64 thread = (workspace.focused_thread + (way > 0 ? step : launch.threads() - step)) % launch.threads();
        select(workspace, {.thread = static_cast<ThreadId>(thread)});
    }
    if (const auto* source = std::get_if<LessonSource>(&document.source); source != nullptr && key_pressed(ImGuiKey_K))
        choose_variant(workspace,
                       moved(source->variant, ImGui::GetIO().KeyShift ? -1 : 1, source->lesson->variants.size()));
}

/// The first exercise that follows the lesson, or else the first of all. From an exercise, its lesson.
LessonPtr exercise_for(const LessonPtr& lesson) {
    const std::vector<LessonPtr>& all = all_lessons();
    const auto found = std::ranges::find_if(all, [&](const LessonPtr& it) {
        if (!lesson) return false;
        return lesson->exercise ? it->id == lesson->exercise->follows
                                : it->exercise && it->exercise->follows == lesson->id;
    });
    return found == all.end() ? built_in_exercises().front() : *found;
}

void course_keys(Workspace& workspace, Session& session) {
    const std::vector<LessonPtr>& all = all_lessons();
    // These do not repeat: a key that is held a moment too long would give away an answer, or skip it.
    if (const int way = way_of(ImGuiKey_PageUp, ImGuiKey_PageDown)) {
        const auto move = ImGui::GetIO().KeyShift ? skip_step : turn_step;
        move(workspace, way > 0);
    }
    if (const int way = way_of(ImGuiKey_P, ImGuiKey_N)) {
        const auto here = std::ranges::find(all, workspace.document.lesson());
        open_lesson(workspace, here == all.end() ? all.front() : all[moved(here - all.begin(), way, all.size())]);
    }
    const std::vector<LessonPtr> tabs = tabbed_lessons();
    // Under a question, digits are guesses.
    for (size_t index = 0; !workspace.document.before_launch && index < std::min<size_t>(tabs.size(), 9); ++index) {
        if (character_typed(static_cast<char>('1' + index))) open_tab(workspace, tabs[index]);
    }
    if (key_pressed(ImGuiKey_R)) {
        Document opening = workspace.document.is_users()
                               ? workspace.document
                               : open_variant(workspace.document.lesson(), 0, workspace.document.hardware);
        forget_arguments(opening);
        open_document(workspace, opening);
    }
    if (key_pressed(ImGuiKey_X)) open_lesson(workspace, exercise_for(workspace.document.lesson()));
    if (key_pressed(ImGuiKey_A)) compare_with_next(workspace);
    if (key_pressed(ImGuiKey_H)) ++workspace.attempt.hints_shown;
    // The editor owns Enter while it is active, which would hide it from a shortcut.
    for (const ImGuiKey enter : {ImGuiKey_Enter, ImGuiKey_KeypadEnter}) {
        if (!ImGui::IsKeyChordPressed(ImGuiKeyChord{ImGuiMod_Ctrl} | enter)) continue;
        start_grading(workspace, session);
        // The editor must not see it, or it would give up the focus.
        ImGui::GetKeyData(enter)->Down = false;
    }
}

/// Escape closes an open list, sheet or dialog. ImGui does that only with its keyboard navigation, which is off.
void popup_keys(Workspace& workspace) {
    if (!ImGui::IsKeyPressed(ImGuiKey_Escape, false) || !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
    ImGui::ClosePopupsExceptModals();
    workspace.dialog.kind = DialogKind::none;
    // The same press must not also close the editor, or end the presentation, that lies under it.
    ImGui::GetKeyData(ImGuiKey_Escape)->Down = false;
}

void view_keys(Workspace& workspace) {
    Shell& shell = workspace.shell;
    if (ImGui::IsKeyPressed(ImGuiKey_F5, false) || (shell.presents && key_pressed(ImGuiKey_Escape)))
        shell.presents = !shell.presents;
    if (key_pressed(ImGuiKey_T)) shell.preferences.light = !shell.preferences.light;
    if (key_pressed(ImGuiKey_L))
        shell.preferences.language = language_for(shell.preferences.language) == "en" ? "ko" : "en";
    if (key_pressed(ImGuiKey_C)) {
        workspace.colour = static_cast<ColourBy>(moved(static_cast<size_t>(workspace.colour), 1, colour_names.size()));
        workspace.tint_image = workspace.colour < ColourBy::pass;
    }
    if (key_pressed(ImGuiKey_D))
        workspace.tab = static_cast<Tab>(moved(static_cast<size_t>(workspace.tab), 1, tab_names.size()));
    if (key_pressed(ImGuiKey_S)) workspace.timing.wishes.sweeps = !workspace.timing.wishes.sweeps;
    if (key_pressed(ImGuiKey_F)) {
        workspace.timing.wishes.speed = !workspace.shows_speed();
        workspace.timing.wishes.sweeps = false;
    }
    if (key_pressed(ImGuiKey_O)) {
        WarpOrder& order = workspace.document.schedule.order;
        order = static_cast<WarpOrder>(moved(static_cast<size_t>(order), 1, order_names.size()));
    }
    if (key_pressed(ImGuiKey_B)) workspace.playback.restart(!workspace.playback.steps_block);
    if (ImGui::IsKeyPressed(ImGuiKey_F2, false) && !workspace.document.before_launch) workspace.editor.open();
    // With Ctrl held, no letter is typed. German and Spanish keyboards have their plus where English ones have ].
    if (ctrl_and(ImGuiKey_Equal) || ctrl_and(ImGuiKey_KeypadAdd) || ctrl_and(ImGuiKey_RightBracket))
        change_zoom(shell.preferences, 1);
    if (ctrl_and(ImGuiKey_Minus) || ctrl_and(ImGuiKey_KeypadSubtract)) change_zoom(shell.preferences, -1);
    if (ctrl_and(ImGuiKey_0) || ctrl_and(ImGuiKey_Keypad0)) shell.preferences.zoom_percent = 100;
}

}  // namespace

void change_zoom(Preferences& preferences, int way) {
    preferences.zoom_percent = std::clamp(preferences.zoom_percent + 10 * way, 80, 200);
}

void handle_keys(Workspace& workspace, Session& session) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool asks =
        ImGui::IsKeyPressed(ImGuiKey_F1, false) || (!io.WantTextInput && io.InputQueueCharacters.contains('?'));
    for (const auto& [key, kind] : {std::pair{ImGuiKey_O, DialogKind::open},
                                    {ImGuiKey_S, DialogKind::save},
                                    {ImGuiKey_D, DialogKind::save_code},
                                    {ImGuiKey_E, DialogKind::export_program},
                                    {ImGuiKey_P, DialogKind::export_picture},
                                    {ImGuiKey_F, DialogKind::export_frames}}) {
        if (ctrl_and(key)) ask_for_file(workspace, kind);
    }
    popup_keys(workspace);
    view_keys(workspace);
    course_keys(workspace, session);
    if (!workspace.program.is_shown) launch_keys(workspace, session);
    if (asks) workspace.shell.shows_keys = !workspace.shell.shows_keys;
}

}  // namespace warplens::ui
