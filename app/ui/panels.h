#pragma once

#include "ui/frame.h"

/// The parts of the window. Each has a file of its own.
namespace warplens::ui {

void top_bar(State& state, const Session& session, const Rect& rect);
void course_menu(State& state, ImVec2 corner);
void main_menu(State& state, ImVec2 corner);
/// The core lessons, and the learner's own kernel.
std::vector<LessonPtr> tabbed_lessons(const State& state);
void open_tab(State& state, const LessonPtr& lesson);

void handle_keys(State& state, Session& session);
void keys_sheet(State& state);
void change_zoom(Preferences& preferences, int way);

void exercise_panel(State& state, Session& session, const Rect& rect);
void start_grading(State& state, Session& session);
/// Takes a finished grade: notes a pass, or opens the launch that failed.
void collect_grade(State& state, Session& session);

void host_panel(Frame& frame, const Rect& rect);
size_t host_steps_done(const Frame& frame);

/// The learner's choice, and for what that leaves open, what the picture on screen was launched with.
Launch launch_in_force(const Setup& setup, const Shown* shown);
/// The launch and two sliders, for presenting.
void launch_strip(State& state, const Session& session, const Rect& rect);
void launch_panel(State& state, const Session& session, const Rect& rect);
void picture_panel(Frame& frame, const Rect& rect);
void sweep_panel(Frame& frame, const Rect& rect);
/// `frame` is null until there is a picture.
void source_panel(State& state, const Session& session, Frame* frame, const Rect& rect);
void ptx_panel(Frame& frame, const Rect& rect);
void inspector_panel(Frame& frame, const Rect& rect);
void results_panel(Frame& frame, const Rect& rect);

void arguments_form(Panel& panel, State& state, const Shown& shown);
/// Says at the right of a row where its value came from. Returns the width that took.
float origin_tag(const Rect& row, Origin origin);
void code_editor(State& state, const std::vector<Diagnostic>& diagnostics, Rect rect);
/// The colour of the first message on a line; 0 when it has none.
ImU32 diagnostic_colour(const std::vector<Diagnostic>& diagnostics, int line);
void dialogs(State& state, const Session& session);
/// Takes its room from the top of `area`, if there is a notice.
void notice_bar(State& state, Rect& area);
/// How far the emulator has got, and a button to stop it.
void launch_progress(Session& session, Rect rect, std::string_view doing);

constexpr u32 most_warps_listed = 4;

/// The time line under the picture, and where each warp stands.
float transport_height(const Frame& frame);
void transport(Frame& frame, Rect rect);
void warp_list(Frame& frame, Panel& panel);

/// The tabs of the results panel.
void timing_tab(Frame& frame, Rect rect);
void findings_tab(Frame& frame, const Rect& rect);
void memory_tab(Frame& frame, Rect rect);
void shared_tab(Frame& frame, const Rect& rect);
/// What it takes to show all of the block's shared arrays.
float shared_height(const Frame& frame);
void device_tab(Frame& frame, const Rect& rect);
void output_tab(Frame& frame, const Rect& rect);

}  // namespace warplens::ui
