#pragma once

#include "ui/workspace.h"

namespace warplens::ui {

/// The variant that stands beside the open one, run with the same sliders. It has a picture and a session of its own.
class Beside {
public:
    Beside(Pipeline& pipeline, const std::function<void()>& wake)
        : display_(false, wake), session_(pipeline, display_, wake) {}

    /// The document for it; absent when `main` wants none.
    static std::optional<Document> document_for(const Workspace& main);
    /// Runs `document`, timed as `main` asks. Returns whether anything on screen has changed.
    bool update(Document document, const Workspace& main);
    /// Absent until there is a result.
    std::optional<Frame> frame(const Workspace& main, Actions& actions);

    Session& session() { return session_; }
    OpenViews& views() { return workspace_.views; }

private:
    Workspace workspace_;
    render::Display display_;
    Session session_;
    BlockDetail detail_;
};

}  // namespace warplens::ui
