#pragma once

#include "model/wording.h"
#include "ui/panels/panels.h"

/// The Speed view: why a launch takes its time. Each part is in a file of its name.
namespace warplens::ui {

/// Takes the picture's place.
void speed_panel(Workspace& workspace, Session& session, bool has_controls, const Rect& rect);
/// The switch between the picture and that view, taken from the right of `row`.
void view_switch(TimingWishes& wishes, Rect& row);
/// The list of GPUs to estimate for.
void gpu_choice(Hardware& hardware, const Rect& rect);
/// Under the code: the advice, and the launches that the learner has kept.
void advice_panel(Workspace& workspace, const Session& session, const Rect& rect);

/// A part's heading, with a few words beside it. Takes its row from the top of `rect`.
void part_title(Rect& rect, const Message& title, const Message& aside);

/// One SM's warps over time. The wheel changes `zoom`.
void sm_timeline(const model::Estimate& estimate, double& zoom, Rect rect);
void limit_bars(const model::Estimate& estimate, Rect rect);
void roofline(const model::Estimate& estimate, Seconds time, const std::vector<KeptLaunch>& kept,
              const std::vector<ComparedTime>& compared, Rect rect);
/// A click on a bar sets the document to that launch.
void neighbour_bars(const SweepSession& neighbours, const model::Estimate& estimate, Document& document, Rect rect);

}  // namespace warplens::ui
