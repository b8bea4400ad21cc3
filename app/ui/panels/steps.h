#pragma once

#include "ui/workspace.h"

/// A lesson's guided steps: each is a question, and then the launch that answers it.
namespace warplens::ui {

inline bool has_steps(const Document& document) {
    return !document.is_users() && !document.lesson()->steps.empty();
}

/// A question about mending is asked over the broken launch before it; any other over the lesson's opening.
void go_to_step(Workspace& workspace, size_t index, bool revealed);
/// From a question to its answer, and on to the next question; or back.
void turn_step(Workspace& workspace, bool forward);
/// Shows what a step's answer points to, and leaves the launch alone.
void present_answer(Workspace& workspace, size_t index);

/// The height that the panel needs at that width; 0 for a lesson without steps.
float steps_height(const Workspace& workspace, float width);
void steps_panel(Workspace& workspace, const Rect& rect);
/// The step in large type, for presenting.
void steps_strip(Workspace& workspace, const Rect& rect);

}  // namespace warplens::ui
