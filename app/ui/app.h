#pragma once

#include "system/file_watch.h"
#include "ui/frame.h"
#include "ui/window.h"

namespace warplens::ui {

/// The window's loop, and the layout of its panels.
class App {
public:
    /// With `keeps_drafts`, edits that were never saved come back.
    App(Window& window, Engine& engine, const SavedScene& scene, bool keeps_drafts);

    /// Until the window is closed. Draws only when something has changed.
    void run(bool first_picture_only = false);
    /// Until the picture, the check and the times are all in. The last frame is left unswapped, ready for a capture.
    void settle();
    /// Draws one frame, without swapping. Returns whether another should follow at once.
    bool draw();

    State& state() { return state_; }
    Session& session() { return session_; }

private:
    void follow_files();
    void lay_out();

    Window& window_;
    State state_;
    Session session_;
    render::Painter painter_;
    Detail detail_;
    FileWatch watch_;
    bool keeps_drafts_;
    double editor_patience_ = 0;
    int frames_owed_ = 0;
};

}  // namespace warplens::ui
