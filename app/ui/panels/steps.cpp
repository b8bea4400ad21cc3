#include "ui/panels/steps.h"

#include "core/finding.h"

namespace warplens::ui {

Message title_of(StepRole role) {
    constexpr std::array titles{phrase("Predict"), phrase("Break it"), phrase("Mend it")};
    return translated(titles.at(static_cast<size_t>(role)));
}

const LessonStep* current_step(const Workspace& workspace) {
    return workspace.step ? &workspace.document.lesson()->steps.at(workspace.step->index) : nullptr;
}

void ask_question(Workspace& workspace, size_t index) {
    const LessonPtr lesson = workspace.document.lesson();
    const LessonStep& step = lesson->steps.at(index);
    // Mended code with nothing hidden would be its own answer, so such a question stands over the code before.
    const bool would_tell = step.role == StepRole::mend_it && step.guess == GuessKind::words && step.hidden.empty();
    const LessonStep& shown = would_tell && index > 0 ? lesson->steps[index - 1] : step;

    ask_question(workspace, index, open_step(lesson, shown, workspace.document.hardware));
}

void ask_question(Workspace& workspace, size_t index, Document document) {
    document.before_launch = true;
    open_document(workspace, document);
    select(workspace, {});
    workspace.reveal_selection = false;
    workspace.step = GuidedStep{.index = index};
    const LessonStep& step = *current_step(workspace);
    workspace.sliders = step.sliders;
    workspace.options.view = step.options.view;
    workspace.shell.preferences.has_begun_steps = true;
}

void reveal_answer(Workspace& workspace, size_t index) {
    const LessonPtr lesson = workspace.document.lesson();
    const std::string guess = workspace.step && workspace.step->index == index ? workspace.step->guess : "";
    open_document(workspace, open_step(lesson, lesson->steps.at(index), workspace.document.hardware));
    present_answer(workspace, index);
    workspace.step->guess = guess;
}

void present_answer(Workspace& workspace, size_t index) {
    const LessonStep& step = workspace.document.lesson()->steps.at(index);
    workspace.step = GuidedStep{.index = index, .revealed = true};
    const bool has_findings = std::ranges::any_of(step.overrides.expects, is_finding_id);
    workspace.tab = step.tab.value_or(has_findings || step.against.empty() ? Tab::findings : Tab::timing);
    workspace.options = step.options;
    if (step.colour) workspace.colour = *step.colour;
    if (step.sweep) workspace.timing.wishes.sweep_kind = *step.sweep;
    workspace.timing.wishes.sweeps = step.sweep.has_value();
    workspace.sliders = step.sliders;
    show_speed(workspace.timing, step.speed);
    workspace.timing.wishes.launch.large = step.large;
    workspace.timing.wishes.launch.against = step.against;
}

void turn_step(Workspace& workspace, bool forward) {
    if (!has_steps(workspace.document)) return;
    const std::optional<GuidedStep> step = workspace.step;
    if (forward && step && !step->revealed) {
        reveal_answer(workspace, step->index);
    } else if (forward) {
        skip_step(workspace, true);
    } else if (step && step->revealed) {
        ask_question(workspace, step->index);
    } else if (step && step->index > 0) {
        reveal_answer(workspace, step->index - 1);
    } else if (step) {
        leave_steps(workspace);
    }
}

void skip_step(Workspace& workspace, bool forward) {
    if (!has_steps(workspace.document)) return;
    const size_t index = workspace.step ? workspace.step->index : 0;
    if (!workspace.step) {
        if (forward) ask_question(workspace, 0);
    } else if (forward ? index + 1 < workspace.document.lesson()->steps.size() : index > 0) {
        ask_question(workspace, forward ? index + 1 : index - 1);
    }
}

void leave_steps(Workspace& workspace) {
    open_lesson(workspace, workspace.document.lesson());
}

std::vector<std::string> hidden_code(const Workspace& workspace) {
    return workspace.step && !workspace.step->revealed ? current_step(workspace)->hidden : std::vector<std::string>{};
}

}  // namespace warplens::ui
