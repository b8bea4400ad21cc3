#pragma once

#include "ui/panels/panels.h"

/// The tabs of the results panel, each in a file of its name.
namespace warplens::ui {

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
