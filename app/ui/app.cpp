#include "ui/app.h"

#include <imgui_internal.h>

#include "ui/documents.h"
#include "ui/panels.h"
#include "ui/transcript.h"

namespace warplens::ui {
namespace {

/// ImGui reacts to an event in one frame, and shows the result in the next or, after a scroll, the one after.
constexpr int frames_after_change = 2;

void waiting_panel(Session& session, const Rect& rect) {
    Panel panel("picture", rect, px(24, 20));
    const bool failed = !session.error().empty();
    if (session.seconds_drawing() > 0.4) {
        launch_progress(session, panel.row(40), "Running the launch");
        return;
    }
    panel.paragraph(failed ? capitalised(session.error()) : "Compiling…", failed ? mono(16, colour::fault) : note);
}

}  // namespace

App::App(Window& window, Engine& engine, const SavedScene& scene, bool keeps_drafts)
    : window_(window),
      session_(engine, Window::wake),
      painter_(session_.planes()),
      watch_(Window::wake),
      keeps_drafts_(keeps_drafts) {
    open_scene(state_, scene);
    const std::vector<Preset>& presets = scene.setup.lesson->presets;
    for (size_t index = 0; index < presets.size(); ++index) {
        if (open_preset(scene.setup.lesson, presets[index], scene.setup.multiprocessors) == scene.setup)
            state_.preset = index;
    }
    follow_files();
    session_.update(state_.setup, state_.lab);
}

void App::follow_files() {
    for (const std::string& file : window_.take_dropped_files()) attempt(state_, [&] { open_file(state_, file); });
    watch_.watch(watched_files(state_.setup));
    if (watch_.has_changed()) reload_source(state_);
    editor_patience_ = follow_editor(state_, keeps_drafts_);
    load_fonts_for(state_.editor.text + state_.setup.file.string() + state_.dialog.name +
                   joined(state_.dialog.entries, ""));
}

void App::lay_out() {
    const float gap = px(12);
    Rect area{{0, 0}, ImGui::GetIO().DisplaySize};
    area.max = ImMax(area.max, {900, 500});
    top_bar(state_, session_, area.cut_top(px(52)));
    follow_editor(state_, keeps_drafts_);
    area = area.inset(gap);
    launch_panel(state_, session_, area.cut_left(px(330)));
    area.cut_left(gap);
    const bool roomy = state_.editor.is_open || state_.setup.lesson->id.empty();
    Rect right = area.cut_right(std::min(px(roomy ? 600 : 510), area.width() * (roomy ? 0.4F : 0.38F)));
    area.cut_right(gap);
    notice_bar(state_, area);
    if (session_.shown() == nullptr) {
        waiting_panel(session_, area);
        source_panel(state_, session_, nullptr, right);
        return;
    }
    const Rect results = area.cut_bottom(std::min(px(282), area.height() * 0.3F));
    area.cut_bottom(gap);

    Frame frame = make_frame(state_, session_, painter_, detail_);
    state_.lab.shows_sweep ? sweep_panel(frame, area) : picture_panel(frame, area);
    results_panel(frame, results);
    const auto lines = static_cast<float>(state_.editor.is_open ? 99 : std::ranges::count(state_.editor.text, '\n'));
    const float warps = frame.is_stepping()
                            ? 44 + 24 * static_cast<float>(std::min(frame.launch().block_warps(), most_warps_listed))
                            : 0;
    const float tallest = right.height() * (frame.is_stepping() ? 0.7F : 0.62F);
    source_panel(state_, session_, &frame,
                 right.cut_top(std::clamp(px(72 + 24 * lines + warps), right.height() * 0.36F, tallest)));
    right.cut_top(gap);
    state_.editor.shows_ptx ? ptx_panel(frame, right) : inspector_panel(frame, right);
    if (std::exchange(state_.hovered, frame.pointed) != frame.pointed) frames_owed_ = frames_after_change;
}

bool App::draw() {
    follow_files();
    const bool stirred = !ImGui::GetCurrentContext()->InputEventsQueue.empty() || state_.playback.playing;
    frames_owed_ =
        session_.update(state_.setup, state_.lab) || stirred ? frames_after_change : std::max(frames_owed_ - 1, 0);
    session_.planes().begin_frame();
    Window::begin_frame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("warplens", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoNav);
    lay_out();
    dialogs(state_, session_);
    ImGui::End();
    if (state_.finding && state_.setup != session_.shown()->setup) state_.finding.reset();
    session_.submit(state_.setup);  // The launch for this frame's drag runs while the frame is drawn.
    window_.draw_frame();
    return frames_owed_ > 0;
}

void App::run(bool first_picture_only) {
    constexpr double cursor_blink = 0.4;
    while (!window_.should_close()) {
        const bool again = draw();
        window_.swap();
        if (first_picture_only && session_.shown() != nullptr) return;
        transcript::end_frame(!again && session_.is_settled() && !state_.editor.changed_at);
        const double patience =
            std::min({session_.patience(), editor_patience_, ImGui::GetIO().WantTextInput ? cursor_blink : HUGE_VAL});
        Window::wait_for_events(again ? 0 : patience);
    }
}

void App::settle() {
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;
    do {
        // Software OpenGL can take seconds a frame, so frames are drawn only once the work is in.
        while (session_.update(state_.setup, state_.lab), !session_.is_settled())
            Window::wait_for_events(std::min(session_.patience(), 0.1));
        transcript::end_frame(false);
    } while (draw() || !session_.is_settled() || ImGui::GetFrameCount() <= frames_after_change);
    transcript::end_frame(true);
}

}  // namespace warplens::ui
