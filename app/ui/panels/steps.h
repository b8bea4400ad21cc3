#pragma once

#include "ui/workspace.h"

/// A lesson's guided steps: each is a question over its launch, a guess, and then the run that answers it.
namespace warplens::ui {

inline bool has_steps(const Document& document) {
    return !document.is_users() && !document.lesson()->steps.empty();
}

Message title_of(StepRole role);

/// The step that is under way; null outside the steps.
const LessonStep* current_step(const Workspace& workspace);

/// Opens the step's code and launch, and runs nothing.
void ask_question(Workspace& workspace, size_t index);
/// The same over a launch that the learner has changed.
void ask_question(Workspace& workspace, size_t index, Document document);
/// Opens the step's launch, and runs it.
void reveal_answer(Workspace& workspace, size_t index);
/// Shows what a step's answer points to, and leaves the launch alone.
void present_answer(Workspace& workspace, size_t index);

/// Into the steps, from a question to its answer, and on to the next question; or back.
void turn_step(Workspace& workspace, bool forward);
/// To the next question, or the one before, without showing an answer.
void skip_step(Workspace& workspace, bool forward);
/// Back to the lesson's live picture.
void leave_steps(Workspace& workspace);

/// The pieces of code that the open question hides.
std::vector<std::string> hidden_code(const Workspace& workspace);

// These are in steps_panel.cpp.

constexpr float invitation_height = 60;
/// The button that begins the steps.
void steps_invitation(Workspace& workspace, const Rect& rect);
constexpr float banner_height = 66;
/// The same over the picture, for a learner who has never begun a step.
void steps_banner(Workspace& workspace, const Rect& rect);

/// The height that the step under way needs as a strip of that width.
float steps_height(const Workspace& workspace, float width);
/// As a strip, with its role and arrows at the left.
void steps_panel(Workspace& workspace, const Rect& rect);
/// As a card, with those at the top, and in type as large as fills it.
void steps_card(Workspace& workspace, const Rect& rect);

}  // namespace warplens::ui
