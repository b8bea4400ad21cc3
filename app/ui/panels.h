#pragma once

#include "ui/frame.h"

/// The parts of the window. Each has a file of its own.
namespace warplens::ui {

void top_bar(State& state, const Session& session, const Rect& rect);
void launch_panel(State& state, const Session& session, const Rect& rect);
void picture_panel(Frame& frame, const Rect& rect);
void source_panel(Frame& frame, const Rect& rect);
void inspector_panel(Frame& frame, const Rect& rect);
void results_panel(Frame& frame, const Rect& rect);

/// The time line under the picture, and where each warp stands.
float transport_height(const Frame& frame);
void transport(Frame& frame, Rect rect);
void warp_list(Frame& frame, Panel& panel);

/// The tabs of the results panel.
void timing_tab(Frame& frame, Rect rect);
void findings_tab(Frame& frame, const Rect& rect);
void memory_tab(Frame& frame, Rect rect);
void shared_tab(Frame& frame, const Rect& rect);
void output_tab(Frame& frame, const Rect& rect);

}  // namespace warplens::ui
