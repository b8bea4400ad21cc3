#include "ui/shell/app.h"

#include <imgui_internal.h>

#include "formats/catalogue.h"
#include "ui/panels/panels.h"
#include "ui/shell/layout.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

/// ImGui reacts to an event in one frame, and shows the result in the next or, after a scroll or a resize, the one
/// after.
constexpr int frames_after_change = 2;

/// The last result stays up until the next is in. It must not answer a question that has just been asked, nor pass for
/// that of another kernel which has failed.
bool may_stay_up(const Document& shown, const Document& open, bool has_failed) {
    const bool is_same = shown.has_subject_of(open) || (!open.file.empty() && shown.file == open.file &&
                                                        shown.original().file_name == open.original().file_name);
    return (is_same || !has_failed) && (shown.before_launch || !open.before_launch);
}

}  // namespace

App::App(Window& window, Pipeline& pipeline, const Document& document, bool remembers)
    : window_(window),
      pipeline_(pipeline),
      display_(pipeline.launcher().has_gpu(), window.waker()),
      session_(pipeline, display_, window.waker()),
      watch_(window.waker()),
      remembers_(remembers) {
    open_as_saved(workspace_, document);
    workspace_.shell.is_remote = window.is_remote();
    if (remembers) {
        attempt(workspace_.notice, [&] { stored_ = load_preferences(); });
        attempt(workspace_.notice, [&] { workspace_.shell.passed = load_progress(); });
    }
    applied_ = workspace_.shell.preferences = stored_;
    use_theme(applied_.light);
    follow_files();
    update_session();
}

void App::override_preferences(const std::function<void(Preferences&)>& change) {
    change(workspace_.shell.preferences);
    applied_ = workspace_.shell.preferences;
    use_theme(applied_.light);
}

void App::follow_preferences() {
    const Preferences& wanted = workspace_.shell.preferences;
    // A panel's size is stored when the drag ends.
    if (wanted == applied_ || ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
    const Preferences before = std::exchange(applied_, wanted);
    use_theme(wanted.light);
    // Only what the learner changed is stored, and not what the command line set for this run.
    if (wanted.light != before.light) stored_.light = wanted.light;
    stored_.zoom_percent = wanted.zoom_percent;
    stored_.panels = wanted.panels;
    stored_.has_begun_steps = wanted.has_begun_steps;
    attempt(workspace_.notice, [&] {
        if (wanted.language != before.language) {
            stored_.language = wanted.language;
            use_language(language_for(wanted.language));
        }
        if (remembers_) save_preferences(stored_);
    });
}

bool App::update_session() {
    display_.serve();
    if (!workspace_.program.is_wanted) session_.program().forget();
    const bool has_changed = session_.update(workspace_.document, workspace_.timing.wishes);
    std::optional<Document> other = Beside::document_for(workspace_);
    if (!other) {
        beside_.reset();
        return has_changed;
    }
    if (!beside_) beside_ = std::make_unique<Beside>(pipeline_, window_.waker());
    return beside_->update(std::move(*other), workspace_) || has_changed;
}

bool App::is_settled() const {
    return session_.is_settled() && (!beside_ || beside_->session().is_settled());
}

double App::seconds_to_wait() const {
    return std::min(session_.seconds_to_wait(), beside_ ? beside_->session().seconds_to_wait() : HUGE_VAL);
}

void App::follow_files() {
    attempt(workspace_.notice, [&] { open_files(workspace_, window_.take_dropped_files()); });
    if (const std::filesystem::path saved = std::exchange(workspace_.shell.saved_file, {}); !saved.empty())
        window_.hand_over(saved);
    watch_.watch(watched_files(workspace_.document));
    if (watch_.has_changed()) attempt(workspace_.notice, [&] { reload_source(workspace_); });
    editor_wait_ = workspace_.editing().follow(remembers_);
}

void App::compose(Arrangement arrangement) {
    const bool is_live = arrangement == Arrangement::desk || arrangement == Arrangement::presenting;
    display_.textures().begin_frame();
    Window::begin_whole_area();
    if (is_live) handle_keys(workspace_, session_);
    workspace_.editing().follow(remembers_);
    workspace_.caption = {};
    std::optional<Frame> frame;
    const DocumentResult* shown = session_.shown();
    if (shown != nullptr && !session_.has_only_host_code() &&
        may_stay_up(shown->document, workspace_.document, !session_.error().empty()))
        frame.emplace(make_frame(workspace_, session_, display_, actions_, detail_));
    // A key may just have opened a question, which the other kernel's picture would answer.
    Beside* const beside =
        frame && !frame->result.document.is_users() && Beside::document_for(workspace_) ? beside_.get() : nullptr;
    std::optional<Frame> beside_frame = beside != nullptr ? beside->frame(workspace_, actions_) : std::nullopt;
    lay_out({workspace_, session_, frame ? &*frame : nullptr, beside, beside_frame ? &*beside_frame : nullptr},
            display_, arrangement);
    const std::optional<Selection> pointed = std::exchange(workspace_.pointed, std::nullopt);
    if (workspace_.hovered != pointed) frames_owed_ = frames_after_change;
    workspace_.hovered = pointed;
    if (is_live) dialogs(workspace_, session_);
    if (is_live) keys_sheet(workspace_);
    ImGui::End();
}

bool App::draw() {
    Shell& shell = workspace_.shell;
    if (shell.exporting) attempt(workspace_.notice, [&] { export_next(); });
    follow_preferences();
    window_.set_full_screen(shell.presents);
    follow_files();
    const bool is_active = !ImGui::GetCurrentContext()->InputEventsQueue.empty() || workspace_.playback.playing ||
                           workspace_.program.playback.playing || shell.exporting || session_.has_grade();
    collect_grade(workspace_, session_);
    frames_owed_ = update_session() || is_active ? frames_after_change : std::max(frames_owed_ - 1, 0);
    const float zoom = static_cast<float>(applied_.zoom_percent) / 100;
    const ImVec2 last_size = ImGui::GetIO().DisplaySize;
    window_.begin_frame(shell.presents, zoom);
    if (ImGui::GetIO().DisplaySize != last_size) frames_owed_ = frames_after_change;
    compose(shell.presents ? Arrangement::presenting : Arrangement::desk);
    if (workspace_.finding && workspace_.document != session_.shown()->document) workspace_.finding.reset();
    session_.submit(workspace_.document);  // The launch for this frame's drag runs while the frame is drawn.
    window_.draw_frame();
    return frames_owed_ > 0;
}

void App::run(bool first_picture_only) {
    constexpr double cursor_blink = 0.4;
    while (!window_.should_close()) {
        const bool again = draw();
        window_.swap();
        if (first_picture_only && session_.shown() != nullptr) return;
        transcript::end_frame(!again && is_settled() && !workspace_.editor.changed_at &&
                              !workspace_.editor.is_typing());
        const bool blinks = ImGui::GetIO().WantTextInput && ImGui::GetIO().ConfigInputTextCursorBlink;
        const double wait = std::min({seconds_to_wait(), editor_wait_, blinks ? cursor_blink : HUGE_VAL});
        window_.wait_for_events(again ? 0 : wait);
    }
}

bool App::await_picture(const std::function<bool()>& gives_up) {
    const auto is_ready = [&] {
        if (session_.is_running()) return false;
        if (!session_.error().empty()) throw InputError(session_.error());
        return is_settled() || session_.shown()->report.is_checked;
    };
    for (update_session(); !is_ready(); update_session()) {
        if (gives_up && gives_up()) return false;
        window_.wait_for_events(std::min(seconds_to_wait(), 0.1));
    }
    return true;
}

void App::settle() {
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;
    do {
        // Software OpenGL can take seconds a frame, so frames are drawn only once the work is in.
        update_session();
        while (!is_settled()) {
            window_.wait_for_events(std::min(seconds_to_wait(), 0.1));
            update_session();
        }
        transcript::end_frame(false);
    } while (draw() || !is_settled() || ImGui::GetFrameCount() <= frames_after_change);
    transcript::end_frame(true);
}

}  // namespace warplens::ui
