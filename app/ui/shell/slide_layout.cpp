// The window while presenting, designed for 1280x720: the launch on top, and under it the picture, the code and the
// step.
#include "ui/panels/panels.h"
#include "ui/panels/speed/speed.h"
#include "ui/panels/steps.h"
#include "ui/shell/layout.h"

namespace warplens::ui {
namespace {

constexpr float slide_gap = 6;
constexpr float exercise_height = 190;
constexpr int most_stacked_lines = 7;
constexpr int most_lines_over_card = 11;
constexpr float slide_code_margins = 18;
constexpr float question_height = 230;
constexpr float least_stacked_height = 124;

bool shows_host(const Workspace& workspace) {
    return workspace.document.has_host_script() && !workspace.editor.is_open;
}

const std::string& shown_code(const Workspace& workspace) {
    return shows_host(workspace) ? workspace.document.variant()->host->text : workspace.editor.text;
}

int code_lines(const Workspace& workspace) {
    return static_cast<int>(std::ranges::count(shown_code(workspace), '\n'));
}

float slide_code_height(const Workspace& workspace) {
    return px(presented_line_height * static_cast<float>(code_lines(workspace)) + slide_code_margins);
}

float slide_code_width(const Stage& stage) {
    const Workspace& workspace = stage.workspace;
    // An answer that is being typed must not move the picture about.
    const std::string line_to_type(workspace.editor.is_open ? 80 : 0, ' ');
    return presented_width(shown_code(workspace) + "\n" + line_to_type) + (shows_host(workspace) ? px(2) : 0);
}

/// A long array with far fewer threads. Its levels have a row of passes too, and need the whole height.
bool has_many_passes(const Frame& frame) {
    constexpr u64 long_array = 64;
    return frame.launch().threads() > long_array && main_shape(frame.result).count >= 2 * frame.launch().threads();
}

/// A short kernel can go under the picture. A row of cells needs that to be read from afar, and without a step, nothing
/// would fill the column beside the picture.
bool suits_stacking(const Stage& stage) {
    const Workspace& workspace = stage.workspace;
    return stage.frame != nullptr && (stage.frame->view->is_one_row || !workspace.step) && !shows_host(workspace) &&
           !has_many_passes(*stage.frame) && !workspace.document.is_exercise() && !workspace.editor.is_open &&
           !workspace.playback.steps_block && code_lines(workspace) <= most_stacked_lines;
}

/// Whether the step fits under the code, which leaves the picture the whole height.
bool suits_card(const Stage& stage) {
    const Workspace& workspace = stage.workspace;
    return stage.shows_step() && code_lines(workspace) <= most_lines_over_card && !workspace.editor.is_open &&
           !workspace.playback.steps_block && !shows_host(workspace);
}

void step_strip(const Stage& stage, Rect& area) {
    Workspace& workspace = stage.workspace;
    if (stage.shows_step())
        steps_panel(workspace, area.cut_bottom(steps_height(workspace, area.width()), px(slide_gap)));
}

/// The code stands under the picture, with an open question or the evidence beside it.
void stacked(const Stage& stage, Rect area) {
    Workspace& workspace = stage.workspace;
    const bool asks = stage.frame->asks();
    if (!asks) step_strip(stage, area);
    const float lines_height = (presented_line_height - 2) * static_cast<float>(code_lines(workspace));
    const float height =
        std::max(lines_height + slide_code_margins, asks && stage.has_words ? question_height : least_stacked_height);
    Rect below = area.cut_bottom(px(height), px(slide_gap));
    stage.main_panel(area, true);
    stage.code(below.cut_left(slide_code_width(stage), px(slide_gap)));
    if (!asks) evidence_panel(workspace, stage.session, *stage.frame, below);
    if (asks && stage.shows_step()) steps_card(workspace, below);
}

/// The picture or the Speed view at the left, and a column with the code.
void side_by_side(const Stage& stage, Rect area) {
    Workspace& workspace = stage.workspace;
    const bool has_card = suits_card(stage);
    const bool shows_speed = stage.frame != nullptr && workspace.shows_speed();
    Rect strip = area;
    if (stage.shows_step() && !has_card) area.cut_bottom(steps_height(workspace, area.width()), px(slide_gap));
    Rect right = area.cut_right(
        std::min(slide_code_width(stage), area.width() * (shows_speed && !workspace.step ? 0.42F : 1)), px(slide_gap));
    stage.main_panel(area, true);

    const float evidence = stage.frame == nullptr || shows_speed
                               ? 0
                               : evidence_height(workspace, stage.session, *stage.frame, right.width());
    if (has_card) {
        stage.code(right.cut_top(slide_code_height(workspace), px(slide_gap)));
        if (evidence > 0)
            evidence_panel(workspace, stage.session, *stage.frame,
                           right.cut_top(std::min(evidence, right.height() / 2), px(slide_gap)));
        if (workspace.step) steps_card(workspace, right);
        return;
    }
    if (workspace.document.is_exercise()) {
        exercise_panel(workspace, stage.session, right.cut_top(px(exercise_height), px(slide_gap)));
    } else if (shows_speed && !workspace.step) {
        advice_panel(workspace, stage.session, right.cut_bottom(right.height() * 0.42F, px(slide_gap)));
    } else if (evidence > 0) {
        evidence_panel(workspace, stage.session, *stage.frame,
                       right.cut_bottom(std::min(evidence, right.height() / 2), px(slide_gap)));
    }
    if (stage.has_host_program() && !workspace.editor.is_open) {
        stage.host_program(right);
    } else {
        stage.code(right);
    }
    step_strip(stage, strip);
}

}  // namespace

void lay_out_slide(const Stage& stage, Rect area) {
    Workspace& workspace = stage.workspace;
    area = area.inset(px(slide_gap));
    launch_bar(workspace, stage.session, stage.frame, area.cut_top(px(launch_bar_height), px(slide_gap)));
    stage.notice(area);

    const bool has_results = stage.frame != nullptr && !stage.frame->asks();
    if (has_results && workspace.tab == Tab::device) {
        step_strip(stage, area);
        fill(area, colour::panel, panel_rounding);
        device_tab(stage.session, area);
    } else if (has_results && (workspace.timing.wishes.sweeps || stage.beside != nullptr)) {
        step_strip(stage, area);
        stage.main_panel(area, true);
    } else if (suits_stacking(stage) && !workspace.shows_speed()) {
        stacked(stage, area);
    } else {
        side_by_side(stage, area);
    }
}

}  // namespace warplens::ui
