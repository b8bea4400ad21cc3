#pragma once

#include "system/file_watch.h"
#include "ui/layout.h"
#include "ui/window.h"

namespace warplens::ui {

constexpr Dim3 slide_size{3840, 2160};
constexpr Dim3 frame_size{1920, 1080};

/// The window's loop.
class App {
public:
    /// With `remembers`, settings, progress and edits that were never saved come back, and are kept.
    App(Window& window, Engine& engine, const SavedScene& scene, bool remembers);

    /// Until the window is closed. Draws only when something has changed.
    void run(bool first_picture_only = false);
    /// Until the picture, the check and the times are all in. The last frame is left unswapped, ready for a capture.
    void settle();
    /// Draws one frame, without swapping. Returns whether another should follow at once.
    bool draw();

    /// Sets the language or theme for this run only.
    void override_preferences(const std::function<void(Preferences&)>& change);
    /// Writes the next file of Shell::exporting, and clears that after the last. Throws InputError.
    void export_next();

    State& state() { return state_; }
    Session& session() { return session_; }

private:
    void follow_files();
    void follow_preferences();
    void compose(Arrangement arrangement);
    /// The picture alone, at any size.
    Image render_picture(Dim3 size);

    Window& window_;
    State state_;
    Session session_;
    render::Painter painter_;
    Detail detail_;
    FileWatch watch_;
    bool remembers_;
    Preferences stored_;
    Preferences applied_;
    double editor_patience_ = 0;
    int frames_owed_ = 0;
};

}  // namespace warplens::ui
