#pragma once

#include "ui/beside.h"

/// The panels of the window, each in a file of its name. Each takes the part of the Workspace that it may change.
namespace warplens::ui {

/// At the left and right of the panels in the middle column, whose texts line up.
constexpr float side_padding = 24;

/// `frame` is null while there is no picture of this document.
void launch_panel(Workspace& workspace, const Session& session, const Frame* frame, const Rect& rect);
/// For presenting: the lesson's title, the launch, the time line and a row of sliders. `frame` may be null.
void launch_bar(Workspace& workspace, const Session& session, const Frame* frame, const Rect& rect);
constexpr float launch_bar_height = 86;
/// The learner's choice, and for what that leaves open, what the result on screen was launched with.
LaunchConfig launch_in_force(const Document& document, const DocumentResult* shown);

void arguments_form(Panel& panel, Document& document, Message& input_error, const DocumentResult& shown);
/// Says at the right of a row where its value came from. Returns the width that took.
float origin_tag(const Rect& row, Origin origin);

/// Without `has_controls`, this and the panels that take its place are only the picture and its words, as for a slide.
void picture_panel(Workspace& workspace, Session& session, const Frame& frame, bool has_controls, const Rect& rect);
void draw_legend(const Footer& footer, Rect strip);
/// In the picture's place while another variant stands beside the open one. `other` is null until that has a result.
void comparison_panel(Workspace& workspace, const Session& session, const Frame& frame, Beside& beside,
                      const Frame* other, const Rect& rect);
/// The controls that a view offers, taken from the right of `row`, and their keys.
void view_options(Workspace& workspace, const Frame& frame, Offers offers, Rect& row);
/// How far the emulator has got, and a button to stop it.
void launch_progress(Session& session, Rect rect, const Message& doing);
/// "Running the launch, about 12 s left".
Message with_time_left(const Message& doing, const Session& session);
/// Over the picture while a block is stopped. It takes its room from the top of `area`.
void watch_panel(Workspace& workspace, const Frame& frame, Rect& area);
/// In the time line's place then.
void stop_bar(Workspace& workspace, const Frame& frame, Rect rect);
/// Where a reference finds wrong elements: the way to each, and a map of them all. Likewise from the top of `area`.
void difference_bar(Workspace& workspace, const Frame& frame, Rect& area);

/// The time line under the picture.
void transport(const Frame& frame, Playback& playback, Schedule& schedule, Rect rect);
/// Only the buttons and the track, for a time line of `length` steps.
void plain_transport(Playback& playback, size_t length, Rect bar);
float transport_height(const Playback& playback);
void warp_order_choice(Schedule& schedule, const Rect& rect);

/// Takes the picture's place while a sweep is open. The session must have a result.
void sweep_panel(Session& session, Document& document, TimingPanelState& timing, bool has_controls, const Rect& rect);

struct ChartContact {
    const SweepPoint* hovered = nullptr;
    bool clicked = false;
};
/// Draws the chart that suits the sweep. `pinned` is an earlier sweep of the same kind, or null; `marked` gets a ring.
ChartContact sweep_chart(const Sweep& sweep, const Sweep* pinned, const SweepPoint* marked, Rect rect);

/// Stands for the picture of a program that has no kernel.
void program_invitation(Workspace& workspace, Session& session, const Rect& rect);
/// Under the launch, for code that has a main function: the button that runs it, and what it is given.
void program_controls(Workspace& workspace, Session& session, const Rect& rect);
constexpr float program_controls_height = 134;
void start_program(Workspace& workspace, Session& session);
/// Takes the picture's place while a whole program is shown.
void program_panel(Workspace& workspace, Session& session, bool has_controls, const Rect& rect);
/// The lines of its source to light up, and in which colour.
std::map<int, ImU32> program_lines(const ProgramPanelState& state, const ProgramRun& run, const std::string& file);
/// Takes its room from the top of `area`. The files in which `run` has findings are marked.
void file_tabs(Workspace& workspace, const ProgramRun* run, Rect& area);
/// These go by the names of file_names.
std::string shown_file(const Workspace& workspace);
void show_file(Workspace& workspace, const std::string& name);
/// What the first `done` steps have printed, and what they have left in an array.
void program_output(const ProgramRun& run, size_t done, bool has_controls, Rect rect);
void program_picture(const ProgramTrace& trace, u32 array, size_t done, ArrayPicture& picture, Rect rect);
/// Each kernel and each direction of copies, with its time, and the advice on them.
void program_speed(const ProgramRun& run, const Rect& rect);

void inspector_panel(const Frame& frame, const Rect& rect);
/// `hidden` are the pieces of the program that a question hides.
void host_panel(const Frame& frame, HostEdits& edits, const std::vector<std::string>& hidden, const Rect& rect);
/// For presenting, in place of the inspector and the results: the arithmetic, the findings, and what a step points to.
void evidence_panel(const Workspace& workspace, const Session& session, const Frame& frame, const Rect& rect);
float evidence_height(const Workspace& workspace, const Session& session, const Frame& frame, float width);
void results_panel(Workspace& workspace, Session& session, const Frame& frame, const Rect& rect);

/// The times of a step's launch and its rivals, once they are in.
std::vector<ComparedTime> times_compared(const Session& session);
/// As bars, and under them where they come from.
void compared_times(const std::vector<ComparedTime>& times, Rect rect);
float compared_times_height(const std::vector<ComparedTime>& times);

/// What its open tab has to show: little, when that is empty.
float results_height(const Workspace& workspace, const Session& session, const Frame& frame);
void exercise_panel(Workspace& workspace, Session& session, const Rect& rect);
void start_grading(Workspace& workspace, Session& session);
/// Takes a finished grade: notes a pass, or opens the launch that failed.
void collect_grade(Workspace& workspace, Session& session);

// The tabs of the results panel, each in a file of its name.

void timing_tab(const Session& session, TimingPanelState& timing, Rect rect);
void findings_tab(Session& session, const Frame& frame, const Rect& rect);
/// `chosen_row` is the one whose request is drawn.
void memory_tab(const Frame& frame, std::optional<TrafficKey>& chosen_row, Rect rect);
void shared_tab(const Frame& frame, const Rect& rect);
/// The height at which all of the block's shared arrays are easy to read. With less, their cells shrink.
float shared_height(const Frame& frame);
/// Whether it marks a cell as read before it was loaded.
bool has_early_reads(const Frame& frame);
void output_tab(const Frame& frame, const Rect& rect);
void device_tab(const Session& session, const Rect& rect);

}  // namespace warplens::ui
