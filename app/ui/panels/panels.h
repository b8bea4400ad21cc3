#pragma once

#include "ui/workspace.h"

/// The panels of the window, each in a file of its name. Each takes the part of the Workspace that it may change.
namespace warplens::ui {

/// At the left and right of the panels in the middle column, whose texts line up.
constexpr float side_padding = 24;

void launch_panel(Workspace& workspace, const Session& session, const Rect& rect);
/// The launch and two sliders, for presenting.
void launch_strip(Workspace& workspace, const Session& session, const Rect& rect);
/// The learner's choice, and for what that leaves open, what the result on screen was launched with.
LaunchConfig launch_in_force(const Document& document, const DocumentResult* shown);

void arguments_form(Panel& panel, Document& document, Message& input_error, const DocumentResult& shown);
/// Says at the right of a row where its value came from. Returns the width that took.
float origin_tag(const Rect& row, Origin origin);

/// Without `has_controls` it is only the picture and its words, as for a slide.
void picture_panel(Workspace& workspace, Session& session, Frame& frame, bool has_controls, const Rect& rect);
/// How far the emulator has got, and a button to stop it.
void launch_progress(Session& session, Rect rect, const Message& doing);
/// The time line under the picture.
void transport(Frame& frame, Playback& playback, Schedule& schedule, bool presents, Rect rect);
float transport_height(const Playback& playback, bool presents);

/// Takes the picture's place while a sweep is open. The session must have a result.
void sweep_panel(Session& session, Document& document, TimingPanelState& timing, const Rect& rect);

struct ChartContact {
    const SweepPoint* hovered = nullptr;
    bool clicked = false;
};
/// Draws the chart that suits the sweep. `pinned` is an earlier sweep of the same kind, or null; `marked` gets a ring.
ChartContact sweep_chart(const Sweep& sweep, const Sweep* pinned, const SweepPoint* marked, Rect rect);

void inspector_panel(Frame& frame, const Rect& rect);
void host_panel(const Frame& frame, HostEdits& edits, const Rect& rect);
void results_panel(Workspace& workspace, Session& session, Frame& frame, const Rect& rect);

void exercise_panel(Workspace& workspace, Session& session, const Rect& rect);
void start_grading(Workspace& workspace, Session& session);
/// Takes a finished grade: notes a pass, or opens the launch that failed.
void collect_grade(Workspace& workspace, Session& session);

// The tabs of the results panel, each in a file of its name.

void timing_tab(const Session& session, TimingPanelState& timing, Rect rect);
void findings_tab(Session& session, Frame& frame, const Rect& rect);
/// `chosen_row` is the one whose request is drawn.
void memory_tab(const Frame& frame, std::optional<TrafficKey>& chosen_row, Rect rect);
void shared_tab(Frame& frame, const Rect& rect);
/// What it takes to show all of the block's shared arrays.
float shared_height(const Frame& frame);
void output_tab(Frame& frame, const Rect& rect);
void device_tab(const Session& session, const Rect& rect);

}  // namespace warplens::ui
