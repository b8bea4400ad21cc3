#include "ui/panels/panels.h"
#include "ui/panels/steps.h"
#include "ui/shell/shell.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

/// A panel's length: as designed, unless that is more than its share of the room.
struct Extent {
    float designed;
    float most_share;

    [[nodiscard]] float within(float room) const { return std::min(px(designed), room * most_share); }
};

// At the desk, designed for 1920x1080.
namespace desk {
constexpr ImVec2 smallest_window{1280, 720};
constexpr float gap = 12;
constexpr float top_bar_height = 52;
constexpr Extent launch_width{330, 0.21F};
constexpr Extent code_width{510, 0.34F};
constexpr Extent editing_width{600, 0.39F};
constexpr Extent results_height{282, 0.3F};
constexpr float exercise_share = 0.3F;

// The code is as tall as its lines, between two shares of its column.
constexpr float code_margins = 72;
constexpr float warp_list_margins = 44;
constexpr float least_code_share = 0.36F;
constexpr float most_code_share = 0.62F;
constexpr float most_code_share_stepping = 0.7F;
constexpr float most_code_share_with_host = 0.48F;
}  // namespace desk

// Presenting, designed for 1280x720.
namespace slide {
constexpr ImVec2 smallest_window{960, 540};
constexpr float gap = 8;
constexpr float steps_height = 84;
constexpr float launch_height = 124;
constexpr float exercise_height = 220;
constexpr float code_share = 0.41F;

// With the code under the picture.
constexpr int most_stacked_lines = 7;
constexpr float stacked_height = 178;
constexpr float stacked_launch_share = 0.42F;
}  // namespace slide

class Layout {
public:
    Layout(Workspace& workspace, Session& session, Frame* frame)
        : workspace_(workspace), session_(session), frame_(frame) {}

    void at_desk(const render::Display& display, Rect area) {
        const float gap = px(desk::gap);
        top_bar(workspace_, session_, display, area.cut_top(px(desk::top_bar_height)));
        area = area.inset(gap);

        Rect left = area.cut_left(desk::launch_width.within(area.width()), gap);
        const float steps = steps_height(workspace_, left.width());
        if (steps > 0) steps_panel(workspace_, left.cut_bottom(steps, gap));
        launch_panel(workspace_, session_, left);

        const bool is_editing = workspace_.editor.is_open || workspace_.document.is_users();
        const Extent code_width = is_editing ? desk::editing_width : desk::code_width;
        const Rect right = area.cut_right(code_width.within(area.width()), gap);

        notice(area);
        const Rect results = area.cut_bottom(frame_ == nullptr ? 0 : desk::results_height.within(area.height()) + gap);
        main_panel(area, true);
        if (frame_ != nullptr)
            results_panel(workspace_, session_, *frame_, {results.min + ImVec2(0, gap), results.max});
        code_column(right);
    }

    void presenting(Rect area) {
        const float gap = px(slide::gap);
        area = area.inset(gap);
        notice(area);
        if (has_steps(workspace_.document)) steps_strip(workspace_, area.cut_bottom(px(slide::steps_height), gap));
        if (suits_stacking()) {
            stacked(area, gap);
            return;
        }

        Rect right = area.cut_right(area.width() * slide::code_share, gap);
        if (frame_ != nullptr && workspace_.tab == Tab::device) {
            device_tab(session_, area);
        } else {
            main_panel(area, true);
        }
        launch_strip(workspace_, session_, right.cut_top(px(slide::launch_height), gap));
        if (workspace_.document.is_exercise())
            exercise_panel(workspace_, session_, right.cut_top(px(slide::exercise_height), gap));
        if (shows_host() && !workspace_.editor.is_open) {
            host_panel(*frame_, workspace_.document.edits, right);
        } else {
            code(right);
        }
    }

    /// The picture or a sweep, or why there is neither yet.
    void main_panel(const Rect& rect, bool has_controls) {
        if (frame_ != nullptr && workspace_.timing.wishes.sweeps) {
            sweep_panel(session_, workspace_.document, workspace_.timing, rect);
            return;
        }
        if (frame_ != nullptr) {
            picture_panel(workspace_, session_, *frame_, has_controls, rect);
            return;
        }
        Panel panel("picture", rect, px(side_padding, 20));
        if (session_.is_slow()) {
            launch_progress(session_, panel.row(bar_row), tr("Running the launch"));
        } else if (session_.error().empty()) {
            panel.paragraph(tr("Compiling…"), note);
        } else {
            panel.paragraph(capitalised(session_.error()), mono(16, colour::fault));
        }
    }

private:
    /// Dismissing the notice of an export also stops that.
    void notice(Rect& area) {
        if (notice_bar(workspace_.notice, area)) workspace_.shell.exporting.reset();
    }

    void code(const Rect& rect) {
        source_panel(workspace_.editing(), session_, frame_, workspace_.shell.presents, rect);
    }

    [[nodiscard]] bool shows_host() const {
        return frame_ != nullptr && frame_->result.program &&
               frame_->result.document.source == workspace_.document.source;
    }

    [[nodiscard]] float code_height(float room) const {
        float most = room * (shows_host() ? desk::most_code_share_with_host : desk::most_code_share);
        float wanted = desk::code_margins +
                       code_line_height * static_cast<float>(std::ranges::count(workspace_.editor.text, '\n'));
        if (frame_->is_stepping()) {
            most = room * desk::most_code_share_stepping;
            wanted += desk::warp_list_margins +
                      warp_row_height * static_cast<float>(std::min(frame_->launch().block_warps(), most_warps_listed));
        }
        return workspace_.editor.is_open ? most : std::clamp(px(wanted), room * desk::least_code_share, most);
    }

    void code_column(Rect rect) {
        const float gap = px(desk::gap);
        if (workspace_.document.is_exercise())
            exercise_panel(workspace_, session_, rect.cut_top(rect.height() * desk::exercise_share, gap));
        if (frame_ == nullptr) {
            code(rect);
            return;
        }
        code(rect.cut_top(code_height(rect.height()), gap));
        if (workspace_.editor.shows_ptx) {
            ptx_panel(workspace_.editor, *frame_, rect);
        } else if (shows_host()) {
            host_panel(*frame_, workspace_.document.edits, rect);
        } else {
            inspector_panel(*frame_, rect);
        }
    }

    /// A row of cells needs the whole width to be read from afar, and a short kernel can go under it.
    [[nodiscard]] bool suits_stacking() const {
        return frame_ != nullptr && requested_view(frame_->result.document).is_one_row &&
               !workspace_.timing.wishes.sweeps && !workspace_.document.is_exercise() && !workspace_.editor.is_open &&
               std::ranges::count(workspace_.editor.text, '\n') <= slide::most_stacked_lines;
    }

    void stacked(Rect area, float gap) {
        Rect below = area.cut_bottom(px(slide::stacked_height), gap);
        main_panel(area, false);

        Rect right = below.cut_right(below.width() * slide::stacked_launch_share, gap);
        code(below);
        launch_strip(workspace_, session_, right.cut_top(px(slide::launch_height)));
        transcript::enter_panel("picture");
        Playback& playback = workspace_.playback;
        transport(*frame_, playback, workspace_.document.schedule, true,
                  right.cut_bottom(transport_height(playback, true)));
    }

    Workspace& workspace_;
    Session& session_;
    Frame* frame_;
};

}  // namespace

void lay_out(Workspace& workspace, Session& session, const render::Display& display, Frame* frame,
             Arrangement arrangement) {
    const ImVec2 smallest = arrangement == Arrangement::desk ? desk::smallest_window : slide::smallest_window;
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const Rect area{{0, 0}, {std::max(window.x, px(smallest.x)), std::max(window.y, px(smallest.y))}};
    Layout layout(workspace, session, frame);
    switch (arrangement) {
    case Arrangement::desk: layout.at_desk(display, area); break;
    case Arrangement::presenting: layout.presenting(area); break;
    case Arrangement::picture_only: layout.main_panel(area, false); break;
    }
}

}  // namespace warplens::ui
