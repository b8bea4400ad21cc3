#pragma once

#include "ui/shell/shell.h"

/// The two arrangements of the panels, each in a file of its own, and what they share.
namespace warplens::ui {

/// What every panel may need.
struct Stage {
    Workspace& workspace;
    Session& session;
    const Frame* frame;         ///< Null until there is a picture.
    Beside* beside;             ///< Null unless another variant stands beside the open one.
    const Frame* beside_frame;  ///< Null until that has a picture.
    bool has_words = true;

    /// Whether a step's question or answer needs room.
    [[nodiscard]] bool shows_step() const { return workspace.step && has_words; }

    /// Takes its room from the top of `area`, if there is a notice.
    void notice(Rect& area) const;
    /// The picture, a sweep or the Speed view, or why there is none yet.
    void main_panel(const Rect& rect, bool has_controls) const;
    void code(Rect rect) const;
    [[nodiscard]] bool has_host_program() const;
    void host_program(const Rect& rect) const;
};

/// Places the panels in the window.
void lay_out(Stage stage, const render::Display& display, Arrangement arrangement);
void lay_out_desk(const Stage& stage, const render::Display& display, Rect area);
void lay_out_slide(const Stage& stage, Rect area);

}  // namespace warplens::ui
