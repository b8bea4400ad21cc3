#include "ui/app.h"

#include <imgui_internal.h>

#include "ui/documents.h"
#include "ui/panels.h"
#include "ui/transcript.h"

namespace warplens::ui {
namespace {

/// ImGui reacts to an event in one frame, and shows the result in the next or, after a scroll, the one after.
constexpr int frames_after_change = 2;

}  // namespace

App::App(Window& window, Engine& engine, const SavedScene& scene, bool remembers)
    : window_(window),
      session_(engine, Window::wake),
      painter_(session_.planes()),
      watch_(Window::wake),
      remembers_(remembers) {
    open_scene(state_, scene);
    if (remembers) {
        attempt(state_, [&] { stored_ = load_preferences(); });
        attempt(state_, [&] { state_.shell.passed = load_progress(); });
    }
    applied_ = state_.shell.preferences = stored_;
    use_theme(applied_.light);
    follow_files();
    session_.update(state_.setup, state_.lab);
}

void App::override_preferences(const std::function<void(Preferences&)>& change) {
    change(state_.shell.preferences);
    applied_ = state_.shell.preferences;
    use_theme(applied_.light);
}

void App::follow_preferences() {
    const Preferences& wanted = state_.shell.preferences;
    if (wanted == applied_) return;
    const Preferences before = std::exchange(applied_, wanted);
    use_theme(wanted.light);
    if (wanted.light != before.light) stored_.light = wanted.light;
    stored_.zoom_percent = wanted.zoom_percent;
    attempt(state_, [&] {
        if (wanted.language != before.language) {
            use_language(language_for(stored_.language = wanted.language));
            session_.redo();
            state_.notice = {};
            state_.finding.reset();
        }
        if (remembers_) save_preferences(stored_);
    });
}

void App::follow_files() {
    for (const std::string& file : window_.take_dropped_files()) attempt(state_, [&] { open_file(state_, file); });
    watch_.watch(watched_files(state_.setup));
    if (watch_.has_changed()) reload_source(state_);
    editor_patience_ = follow_editor(state_, remembers_);
}

void App::compose(Arrangement arrangement) {
    const bool is_live = arrangement != Arrangement::picture_only;
    session_.planes().begin_frame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("warplens", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoNav);
    if (is_live) handle_keys(state_, session_);
    follow_editor(state_, remembers_);
    std::optional<Frame> frame;
    if (session_.shown() != nullptr) frame.emplace(make_frame(state_, session_, painter_, detail_)).is_bare = !is_live;
    lay_out(state_, session_, frame ? &*frame : nullptr, arrangement);
    if (frame && std::exchange(state_.hovered, frame->pointed) != frame->pointed) frames_owed_ = frames_after_change;
    if (is_live) dialogs(state_, session_);
    if (is_live) keys_sheet(state_);
    ImGui::End();
}

bool App::draw() {
    Shell& shell = state_.shell;
    if (shell.exporting) attempt(state_, [&] { export_next(); });
    follow_preferences();
    window_.set_full_screen(shell.presents && shell.takes_screen);
    follow_files();
    const bool stirred = !ImGui::GetCurrentContext()->InputEventsQueue.empty() || state_.playback.playing ||
                         shell.exporting || session_.has_grade();
    collect_grade(state_, session_);
    frames_owed_ =
        session_.update(state_.setup, state_.lab) || stirred ? frames_after_change : std::max(frames_owed_ - 1, 0);
    const float zoom = static_cast<float>(applied_.zoom_percent) / 100;
    Window::begin_frame(shell.presents ? ImVec2(1280, 720) : ImVec2(1920, 1080),
                        shell.presents ? std::min(zoom, 1.1F) : zoom);
    compose(shell.presents ? Arrangement::presenting : Arrangement::desk);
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
