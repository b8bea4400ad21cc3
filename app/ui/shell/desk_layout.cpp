// The window at a desk, designed for 1920x1080: the launch, the picture over its results, the code over the inspector.
#include "ui/panels/panels.h"
#include "ui/panels/speed/speed.h"
#include "ui/panels/steps.h"
#include "ui/shell/layout.h"
#include "ui/shell/shell.h"
#include "ui/widgets/splitter.h"

namespace warplens::ui {
namespace {

constexpr float gap = 12;
constexpr float top_bar_height = 52;
constexpr float launch_width = 330;
constexpr float least_launch_width = 250;
constexpr float code_width = 510;
constexpr float own_code_width = 600;
constexpr float least_code_width = 380;
constexpr float least_picture_width = 590;
constexpr float least_panel_height = 96;
constexpr float exercise_share = 0.27F;

// The code is as tall as its lines, between two shares of its column.
constexpr float code_margins = 72;
constexpr float remarks_height = 90;
constexpr float least_code_share = 0.36F;
constexpr float most_code_share = 0.62F;
constexpr float most_code_share_stepping = 0.7F;
constexpr float most_code_share_with_host = 0.48F;

float code_height(const Stage& stage, float room) {
    const Editor& editor = stage.workspace.editor;
    float most = room * (stage.has_host_program() ? most_code_share_with_host : most_code_share);
    float wanted = code_margins + code_line_height * static_cast<float>(std::ranges::count(editor.text, '\n'));
    if (stage.workspace.document.is_users()) wanted += remarks_height;
    if (stage.frame->is_stepping()) {
        most = room * most_code_share_stepping;
        wanted += warp_list_height(stage.frame->launch());
    }
    return editor.is_open ? most : std::clamp(px(wanted), room * least_code_share, most);
}

bool offers_steps(const Workspace& workspace) {
    return has_steps(workspace.document) && !workspace.step;
}

void launch_column(const Stage& stage, Rect rect) {
    Workspace& workspace = stage.workspace;
    if (offers_steps(workspace) && workspace.shell.preferences.has_begun_steps)
        steps_invitation(workspace, rect.cut_bottom(px(invitation_height), px(gap)));
    if (is_whole_program(workspace.document))
        program_controls(workspace, stage.session, rect.cut_bottom(px(program_controls_height), px(gap)));
    if (stage.session.has_only_host_code()) {
        const Panel empty("launch", rect, {});
    } else {
        launch_panel(workspace, stage.session, stage.frame, rect);
    }
}

void picture_column(const Stage& stage, Rect rect) {
    Workspace& workspace = stage.workspace;
    stage.notice(rect);
    if (offers_steps(workspace) && !workspace.shell.preferences.has_begun_steps)
        steps_banner(workspace, rect.cut_top(px(banner_height), px(gap)));
    if (workspace.step) steps_panel(workspace, rect.cut_top(steps_height(workspace, rect.width()), px(gap)));
    std::optional<Rect> results;
    if (stage.frame != nullptr && !stage.frame->asks() && !workspace.shows_speed() && !stage.frame->stop_line) {
        const float usual = std::min(results_height(workspace, stage.session, *stage.frame), rect.height() * 0.36F);
        results = split_off("results", rect, Side::bottom, workspace.shell.preferences.panels.results,
                            {usual, px(least_panel_height), rect.height() * 0.6F});
    }
    stage.main_panel(rect, true);
    if (results) results_panel(workspace, stage.session, *stage.frame, *results);
}

void code_column(const Stage& stage, Rect rect) {
    Workspace& workspace = stage.workspace;
    if (workspace.document.is_exercise())
        exercise_panel(workspace, stage.session, rect.cut_top(rect.height() * exercise_share, px(gap)));
    std::optional<Rect> below;
    if (stage.frame != nullptr && (!stage.frame->asks() || stage.has_host_program())) {
        const float usual = rect.height() - code_height(stage, rect.height()) - px(gap);
        below = split_off("inspector", rect, Side::bottom, workspace.shell.preferences.panels.inspector,
                          {usual, px(least_panel_height), rect.height() * 0.8F});
    }
    stage.code(rect);
    if (!below) return;
    if (workspace.shows_speed()) {
        advice_panel(workspace, stage.session, *below);
    } else if (workspace.editor.shows_ptx) {
        ptx_panel(workspace.editor, *stage.frame, *below);
    } else if (stage.has_host_program()) {
        stage.host_program(*below);
    } else {
        inspector_panel(*stage.frame, *below);
    }
}

}  // namespace

void lay_out_desk(const Stage& stage, const render::Display& display, Rect area) {
    Workspace& workspace = stage.workspace;
    PanelSizes& sizes = workspace.shell.preferences.panels;
    top_bar(workspace, stage.session, display, area.cut_top(px(top_bar_height)));
    area = area.inset(px(gap));
    const float width = area.width();

    // Editing takes the room that it needs from the picture, and where that is too little, from the launch.
    if (workspace.editor.wants_focus) sizes.code.is_folded = false;
    const float least_code = workspace.editor.is_open ? editing_width() : px(least_code_width);
    const float usual_code = std::min(px(workspace.document.is_users() ? own_code_width : code_width), width * 0.34F);
    const float for_columns = width - px(least_picture_width + 2 * gap);
    const float most_code = for_columns - (sizes.launch.is_folded ? 0 : px(least_launch_width));
    const auto right = split_off("code", area, Side::right, sizes.code, {usual_code, least_code, most_code});

    const float most_launch = area.width() - px(least_picture_width + gap);
    const bool has_room =
        !workspace.program.is_shown && (!workspace.editor.is_open || most_launch >= px(least_launch_width - 1));
    const PanelLimits launch_limits{std::min(px(launch_width), width * 0.21F), px(least_launch_width), most_launch};
    if (const auto left = has_room ? split_off("launch", area, Side::left, sizes.launch, launch_limits) : std::nullopt)
        launch_column(stage, *left);

    picture_column(stage, area);
    if (right) code_column(stage, *right);
}

}  // namespace warplens::ui
