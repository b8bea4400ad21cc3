// The window while presenting, designed for 1280x720: the launch on top, the step below, and the rest between them.
#include "ui/panels/panels.h"
#include "ui/panels/speed/speed.h"
#include "ui/panels/steps.h"
#include "ui/shell/layout.h"

namespace warplens::ui {
namespace {

constexpr float slide_gap = 6;
constexpr float exercise_height = 190;
constexpr int most_stacked_lines = 7;
constexpr float slide_code_margins = 18;
constexpr float least_stacked_height = 124;

int code_lines(const Workspace& workspace) {
    return static_cast<int>(std::ranges::count(workspace.editor.text, '\n'));
}

float slide_code_width(const Stage& stage) {
    const Workspace& workspace = stage.workspace;
    const bool shows_host = workspace.document.has_host_script() && !workspace.editor.is_open;
    // An answer that is being typed must not move the picture about.
    const std::string line_to_type(workspace.editor.is_open ? 80 : 0, ' ');
    return presented_width(shows_host ? workspace.document.variant()->host->text
                                      : workspace.editor.text + "\n" + line_to_type) +
           (shows_host ? px(2) : 0);
}

/// A long array with far fewer threads. Its levels have a row of passes too, and need the whole height.
bool has_many_passes(const Frame& frame) {
    constexpr u64 long_array = 64;
    return frame.launch().threads() > long_array && main_shape(frame.result).count >= 2 * frame.launch().threads();
}

/// A row of cells needs the whole width to be read from afar, and a short kernel can go under it.
bool suits_stacking(const Stage& stage) {
    const Workspace& workspace = stage.workspace;
    return stage.frame != nullptr && stage.frame->view->is_one_row && !has_many_passes(*stage.frame) &&
           !workspace.document.is_exercise() && !workspace.editor.is_open && !workspace.playback.steps_block &&
           code_lines(workspace) <= most_stacked_lines;
}

void stacked(const Stage& stage, Rect area) {
    const float lines_height = (presented_line_height - 2) * static_cast<float>(code_lines(stage.workspace));
    Rect below = area.cut_bottom(px(std::max(lines_height + slide_code_margins, least_stacked_height)), px(slide_gap));
    stage.main_panel(area, true);
    if (stage.frame->asks()) {
        stage.code(below);
        return;
    }
    stage.code(below.cut_left(slide_code_width(stage), px(slide_gap)));
    evidence_panel(stage.workspace, stage.session, *stage.frame, below);
}

void side_by_side(const Stage& stage, Rect area) {
    Workspace& workspace = stage.workspace;
    Rect right = area.cut_right(slide_code_width(stage), px(slide_gap));
    stage.main_panel(area, true);

    if (workspace.document.is_exercise()) {
        exercise_panel(workspace, stage.session, right.cut_top(px(exercise_height), px(slide_gap)));
    } else if (stage.frame != nullptr) {
        const float height =
            std::min(evidence_height(workspace, stage.session, *stage.frame, right.width()), right.height() / 2);
        if (height > 0) evidence_panel(workspace, stage.session, *stage.frame, right.cut_bottom(height, px(slide_gap)));
    }
    if (stage.has_host_program() && !workspace.editor.is_open) {
        stage.host_program(right);
    } else {
        stage.code(right);
    }
}

void with_speed(const Stage& stage, Rect area) {
    Rect right = area.cut_right(std::min(slide_code_width(stage), area.width() * 0.42F), px(slide_gap));
    stage.main_panel(area, true);
    advice_panel(stage.workspace, stage.session, right.cut_bottom(right.height() * 0.42F, px(slide_gap)));
    stage.code(right);
}

}  // namespace

void lay_out_slide(const Stage& stage, Rect area) {
    Workspace& workspace = stage.workspace;
    area = area.inset(px(slide_gap));
    launch_bar(workspace, stage.session, stage.frame, area.cut_top(px(launch_bar_height), px(slide_gap)));
    stage.notice(area);
    if (workspace.step) steps_panel(workspace, area.cut_bottom(steps_height(workspace, area.width()), px(slide_gap)));

    const bool has_results = stage.frame != nullptr && !stage.frame->asks();
    if (has_results && workspace.tab == Tab::device) {
        fill(area, colour::panel, panel_rounding);
        device_tab(stage.session, area);
    } else if (has_results && workspace.shows_speed()) {
        with_speed(stage, area);
    } else if (has_results && (workspace.timing.wishes.sweeps || stage.beside != nullptr)) {
        stage.main_panel(area, true);
    } else if (suits_stacking(stage)) {
        stacked(stage, area);
    } else {
        side_by_side(stage, area);
    }
}

}  // namespace warplens::ui
