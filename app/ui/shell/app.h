#pragma once

#include "base/file_watch.h"
#include "ui/shell/shell.h"
#include "ui/windows/window.h"

namespace warplens::ui {

constexpr Dim3 slide_size{3840, 2160};

/// The window's loop.
class App {
public:
    /// With `remembers`, settings, progress and edits that were never saved come back, and are kept.
    App(Window& window, Pipeline& pipeline, const Document& document, bool remembers);

    /// Until the window is closed. Draws only when something has changed.
    void run(bool first_picture_only = false);
    /// Until the picture, the check and the times are all in. The last frame is left unswapped, ready for a capture.
    void settle();
    /// Until the picture and its first check are in. Returns false once `gives_up` is true. Throws InputError.
    bool await_picture(const std::function<bool()>& gives_up = {});
    /// Draws one frame, without swapping. Returns whether another should follow at once.
    bool draw();

    /// Collects finished work, and starts what the document needs. Returns whether anything on screen has changed.
    bool update_session();
    /// Sets the language or theme for this run only.
    void override_preferences(const std::function<void(Preferences&)>& change);
    /// Writes the next frame of Shell::exporting, and clears that after the last. Throws InputError.
    void export_next();
    /// For a file, at any size: the picture alone, or a slide to hand out.
    Image picture(Dim3 size, Arrangement arrangement);

    Workspace& workspace() { return workspace_; }
    Session& session() { return session_; }

private:
    [[nodiscard]] bool is_settled() const;
    [[nodiscard]] double seconds_to_wait() const;
    void follow_files();
    void follow_preferences();
    void compose(Arrangement arrangement);

    Window& window_;
    Pipeline& pipeline_;
    Workspace workspace_;
    WorkspaceActions actions_{workspace_};
    render::Display display_;
    Session session_;
    BlockDetail detail_;
    std::unique_ptr<Beside> beside_;  ///< Null unless the workspace wants one.
    FileWatch watch_;
    bool remembers_;
    Preferences stored_;
    Preferences applied_;
    double editor_wait_ = 0;  ///< Seconds until the editor hands over what was typed.
    int frames_owed_ = 0;
};

}  // namespace warplens::ui
