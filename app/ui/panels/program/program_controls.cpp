// The one place in the window from which host code is run.
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float label_width = 92;

void input_row(Panel& panel, const char* id, const Message& label, const Message& tip, std::string& value) {
    Rect row = panel.row(control_height + 4).inset(0, px(2));
    text_in(row.cut_left(px(label_width), px(4)), label, caption);
    name_box(id, row, value, false);
    hint(tip);
}

}  // namespace

void start_program(Workspace& workspace, Session& session) {
    ProgramPanelState& state = workspace.program;
    const bool is_from_scene = !workspace.document.file.empty() && working_folder(workspace.document).empty();
    if (is_from_scene && !std::exchange(state.has_warned, true)) {
        workspace.notice = {tr("This code came in a scene file. Its host code would run with your rights, and could "
                               "read or change your files. Read it, and press again to run it."),
                            true};
        return;
    }
    workspace.notice = {};
    set_source(workspace.document, workspace.editor.text);
    for (auto& [name, left] : workspace.left_files) left.opened.reset();
    state = {.is_wanted = true, .is_shown = true, .has_warned = state.has_warned, .input = state.input};
    session.program().start(workspace.document, state.input);
}

void program_invitation(Workspace& workspace, Session& session, const Rect& rect) {
    Panel panel("picture", rect, px(side_padding, 20));
    panel.paragraph(workspace.document.project() != nullptr
                        ? tr("This file has no kernel, so there are no threads to show. Choose another above the code, "
                             "or run the whole program.")
                        : tr("This program has no kernel, so there are no threads to show. Run it to see its "
                             "allocations and copies."),
                    {20});
    panel.gap(16);
    if (main_button("run host code", panel.row(button_height).cut_left(px(220)), tr("Run program")))
        start_program(workspace, session);
}

void program_controls(Workspace& workspace, Session& session, const Rect& rect) {
    Panel panel("program controls", rect, px(16, 10));
    ProgramPanelState& state = workspace.program;
    input_row(panel, "program arguments", tr("Arguments"), tr("What main gets in argv"), state.input.arguments);
    input_row(panel, "program input", tr("Input"), tr("What scanf and cin read"), state.input.standard_input);
    panel.gap(6);
    Rect row = panel.row(button_height);
    if (session.program().run() != nullptr &&
        button("show program", row.cut_right(row.width() / 2 - px(4), px(8)), tr("Last run")))
        state.is_shown = true;
    if (main_button("run program", row, tr("Run program"))) start_program(workspace, session);
    hint(tr("Compiles all of the code with nvcc, and runs it on this computer"));
}

}  // namespace warplens::ui
