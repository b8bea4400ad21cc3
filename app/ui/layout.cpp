#include "ui/layout.h"

#include <imgui_internal.h>

#include "ui/panels.h"
#include "ui/steps.h"
#include "ui/transcript.h"

namespace warplens::ui {
namespace {

void main_panel(Session& session, Frame* frame, const Rect& rect) {
    if (frame != nullptr) {
        frame->state.lab.shows_sweep ? sweep_panel(*frame, rect) : picture_panel(*frame, rect);
        return;
    }
    Panel panel("picture", rect, px(24, 20));
    const bool failed = !session.error().empty();
    if (session.seconds_drawing() > 0.4) {
        launch_progress(session, panel.row(40), tr("Running the launch"));
    } else {
        panel.paragraph(failed ? capitalised(session.error()) : tr("Compiling…"),
                        failed ? mono(16, colour::fault) : note);
    }
}

bool shows_host(const Frame* frame) {
    return frame != nullptr && frame->shown.extras.host && frame->shown.setup.variant == frame->state.setup.variant &&
           frame->shown.setup.lesson == frame->state.setup.lesson;
}

void code_column(State& state, Session& session, Frame* frame, Rect rect) {
    const float gap = px(12);
    if (state.setup.lesson->exercise) {
        exercise_panel(state, session, rect.cut_top(rect.height() * 0.3F));
        rect.cut_top(gap);
    }
    if (frame == nullptr) {
        source_panel(state, session, nullptr, rect);
        return;
    }
    const auto lines = static_cast<float>(state.editor.is_open ? 99 : std::ranges::count(state.editor.text, '\n'));
    const float warps = frame->is_stepping()
                            ? 44 + 24 * static_cast<float>(std::min(frame->launch().block_warps(), most_warps_listed))
                            : 0;
    const float tallest = rect.height() * (frame->is_stepping() ? 0.7F : (shows_host(frame) ? 0.48F : 0.62F));
    source_panel(state, session, frame,
                 rect.cut_top(std::clamp(px(72 + 24 * lines + warps), rect.height() * 0.36F, tallest)));
    rect.cut_top(gap);
    (state.editor.shows_ptx ? ptx_panel : (shows_host(frame) ? host_panel : inspector_panel))(*frame, rect);
}

void desk(State& state, Session& session, Frame* frame, Rect area) {
    const float gap = px(12);
    top_bar(state, session, area.cut_top(px(52)));
    area = area.inset(gap);
    Rect left = area.cut_left(std::min(px(330), area.width() * 0.21F));
    area.cut_left(gap);
    if (const float height = steps_height(state, left.width()); height > 0) {
        steps_panel(state, left.cut_bottom(height));
        left.cut_bottom(gap);
    }
    launch_panel(state, session, left);
    const bool roomy = state.editor.is_open || state.setup.lesson->id.empty();
    const Rect right = area.cut_right(std::min(px(roomy ? 600 : 510), area.width() * (roomy ? 0.39F : 0.34F)));
    area.cut_right(gap);
    notice_bar(state, area);
    const Rect results = area.cut_bottom(frame == nullptr ? 0 : std::min(px(282), area.height() * 0.3F) + gap);
    main_panel(session, frame, area);
    if (frame != nullptr) results_panel(*frame, {results.min + ImVec2(0, gap), results.max});
    code_column(state, session, frame, right);
}

/// A row of cells needs the whole width to be read from afar, and a short kernel can go under it.
bool presents_stacked(const State& state, const Frame* frame) {
    constexpr int most_lines = 7;
    return frame != nullptr && frame->view() <= ViewKind::hops && !state.lab.shows_sweep &&
           !state.setup.lesson->exercise && !state.editor.is_open &&
           std::ranges::count(state.editor.text, '\n') <= most_lines;
}

void stacked(Frame& frame, Rect area, float gap) {
    Rect below = area.cut_bottom(px(178));
    area.cut_bottom(gap);
    frame.is_bare = true;
    picture_panel(frame, area);
    Rect right = below.cut_right(below.width() * 0.42F);
    below.cut_right(gap);
    source_panel(frame.state, frame.session, &frame, below);
    launch_strip(frame.state, frame.session, right.cut_top(px(124)));
    transcript::enter_panel("picture");
    transport(frame, right.cut_bottom(transport_height(frame)));
}

void presenting(State& state, Session& session, Frame* frame, Rect area) {
    const float gap = px(8);
    area = area.inset(gap);
    notice_bar(state, area);
    if (!state.setup.lesson->presets.empty()) {
        steps_strip(state, area.cut_bottom(px(84)));
        area.cut_bottom(gap);
    }
    if (presents_stacked(state, frame)) {
        stacked(*frame, area, gap);
        return;
    }
    Rect right = area.cut_right(area.width() * 0.41F);
    area.cut_right(gap);
    if (frame != nullptr && state.tab == Tab::device) {
        device_tab(*frame, area);
    } else {
        main_panel(session, frame, area);
    }
    launch_strip(state, session, right.cut_top(px(124)));
    right.cut_top(gap);
    if (state.setup.lesson->exercise) {
        exercise_panel(state, session, right.cut_top(px(220)));
        right.cut_top(gap);
    }
    shows_host(frame) && !state.editor.is_open ? host_panel(*frame, right) : source_panel(state, session, frame, right);
}

}  // namespace

void lay_out(State& state, Session& session, Frame* frame, Arrangement arrangement) {
    const Rect area{{0, 0},
                    ImMax(ImGui::GetIO().DisplaySize, arrangement == Arrangement::desk ? px(1280, 720) : px(960, 540))};
    if (arrangement == Arrangement::picture_only) {
        main_panel(session, frame, area);
    } else {
        (arrangement == Arrangement::desk ? desk : presenting)(state, session, frame, area);
    }
}

}  // namespace warplens::ui
