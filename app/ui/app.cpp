#include "ui/app.h"

#include <imgui_internal.h>

#include "ui/panels.h"
#include "ui/transcript.h"

namespace warplens::ui {
namespace {

/// ImGui reacts to an event in one frame, and shows the result in the next or, after a scroll, the one after.
constexpr int frames_after_change = 2;

void waiting_panel(const Session& session, const Rect& rect) {
    Panel panel("picture", rect, px(24, 20));
    const bool failed = !session.error().empty();
    panel.paragraph(failed ? capitalised(session.error()) : "Compiling…", failed ? mono(16, colour::fault) : note);
}

}  // namespace

App::App(Window& window, Engine& engine, const Setup& setup)
    : window_(window), session_(engine, Window::wake), painter_(session_.planes()) {
    open_setup(state_, setup);
    session_.update(state_.setup, state_.time_large);
}

void App::lay_out() {
    const float gap = px(12);
    Rect area{{0, 0}, ImGui::GetIO().DisplaySize};
    area.max = ImMax(area.max, {900, 500});
    top_bar(state_, session_, area.cut_top(px(52)));
    area = area.inset(gap);
    launch_panel(state_, session_, area.cut_left(px(330)));
    area.cut_left(gap);
    if (session_.shown() == nullptr) {
        waiting_panel(session_, area);
        return;
    }
    Rect right = area.cut_right(std::min(px(510), area.width() * 0.38F));
    area.cut_right(gap);
    const Rect results = area.cut_bottom(std::min(px(282), area.height() * 0.3F));
    area.cut_bottom(gap);

    if (state_.finding && session_.is_drawing()) state_.finding.reset();
    Frame frame = make_frame(state_, session_, painter_, detail_);
    picture_panel(frame, area);
    results_panel(frame, results);
    const auto lines = static_cast<float>(std::ranges::count(frame.job().scene.code.text, '\n'));
    const float warps = frame.is_stepping() ? 44 + 26 * static_cast<float>(frame.launch().block_warps()) : 0;
    source_panel(
        frame, right.cut_top(std::clamp(px(72 + 24 * lines + warps), right.height() * 0.36F, right.height() * 0.62F)));
    right.cut_top(gap);
    inspector_panel(frame, right);
    if (std::exchange(state_.hovered, frame.pointed) != frame.pointed) frames_owed_ = frames_after_change;
}

bool App::draw() {
    const bool stirred = !ImGui::GetCurrentContext()->InputEventsQueue.empty() || state_.playback.playing;
    frames_owed_ = session_.update(state_.setup, state_.time_large) || stirred ? frames_after_change
                                                                               : std::max(frames_owed_ - 1, 0);
    session_.planes().begin_frame();
    Window::begin_frame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("warplens", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoNav);
    lay_out();
    ImGui::End();
    session_.submit(state_.setup);  // The launch for this frame's drag runs while the frame is drawn.
    window_.draw_frame();
    return frames_owed_ > 0;
}

void App::run() {
    constexpr double cursor_blink = 0.4;
    while (!window_.should_close()) {
        const bool again = draw();
        window_.swap();
        transcript::end_frame(!again && session_.is_settled());
        const double patience =
            ImGui::GetIO().WantTextInput ? std::min(session_.patience(), cursor_blink) : session_.patience();
        Window::wait_for_events(again ? 0 : patience);
    }
}

void App::settle() {
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;
    do {
        // Software OpenGL can take seconds a frame, so frames are drawn only once the work is in.
        while (session_.update(state_.setup, state_.time_large), !session_.is_settled())
            Window::wait_for_events(std::min(session_.patience(), 0.1));
        transcript::end_frame(false);
    } while (draw() || !session_.is_settled() || ImGui::GetFrameCount() <= frames_after_change);
    transcript::end_frame(true);
}

}  // namespace warplens::ui
