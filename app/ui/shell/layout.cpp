#include "ui/shell/layout.h"

#include "ui/panels/panels.h"
#include "ui/panels/speed/speed.h"
#include "ui/panels/steps.h"
#include "ui/shell/shell.h"

namespace warplens::ui {

void Stage::notice(Rect& area) const {
    // Dismissing the notice of an export also stops that.
    if (notice_bar(workspace.notice, area)) workspace.shell.exporting.reset();
}

void Stage::main_panel(const Rect& rect, bool has_controls) const {
    if (workspace.program.is_shown) {
        program_panel(workspace, session, has_controls, rect);
        return;
    }
    if (frame != nullptr && workspace.timing.wishes.sweeps && !frame->asks()) {
        sweep_panel(session, workspace.document, workspace.timing, has_controls, rect);
        return;
    }
    if (frame != nullptr && workspace.shows_speed()) {
        speed_panel(workspace, session, has_controls, rect);
        return;
    }
    if (frame != nullptr && beside != nullptr) {
        comparison_panel(workspace, session, *frame, *beside, beside_frame, rect);
        return;
    }
    if (frame != nullptr) {
        picture_panel(workspace, session, *frame, has_controls, rect);
        return;
    }
    if (session.has_only_host_code()) return program_invitation(workspace, session, rect);
    Panel panel("picture", rect, px(side_padding, 20));
    if (session.is_slow()) {
        launch_progress(session, panel.row(bar_row), tr("Running the launch"));
    } else if (session.error().empty()) {
        panel.paragraph(tr("Compiling…"), note);
    } else {
        panel.paragraph(capitalised(session.error()), mono(16, colour::fault));
    }
}

void Stage::code(Rect rect) const {
    const ProgramRun* run = workspace.program.is_shown ? session.program().run() : nullptr;
    const bool is_of_run = run != nullptr && run->is_of(workspace.document, workspace.editor.text);
    // A file's name could answer the open question.
    if (!is_presenting() && !workspace.document.before_launch) file_tabs(workspace, is_of_run ? run : nullptr, rect);
    const std::optional<TimedLaunch>& timed = session.timed();
    // Beside a presented step, the code needs the whole width.
    const bool has_shares = !(workspace.shell.presents && workspace.step) && workspace.shows_speed() && timed &&
                            timed->timing.estimate && timed->spec.code.text == workspace.editor.text;
    source_panel(
        workspace.editing(), session, workspace.shows_speed() ? nullptr : frame, hidden_code(workspace), rect,
        workspace.program.is_shown
            ? std::optional(is_of_run ? program_lines(workspace.program, *run, shown_file(workspace)) : LitLines())
            : std::nullopt,
        has_shares ? timed->timing.estimate->lines : LineShares());
}

bool Stage::has_host_program() const {
    return frame != nullptr && frame->result.program && frame->result.document.source == workspace.document.source;
}

void Stage::host_program(const Rect& rect) const {
    host_panel(*frame, workspace.document.edits, hidden_code(workspace), rect);
}

void lay_out(Stage stage, const render::Display& display, Arrangement arrangement) {
    const ImVec2 smallest = arrangement == Arrangement::desk ? px(1280, 720) : px(960, 540);
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const Rect area{{0, 0}, {std::max(window.x, smallest.x), std::max(window.y, smallest.y)}};
    if (stage.workspace.program.is_shown) stage.frame = nullptr;
    switch (arrangement) {
    case Arrangement::desk: lay_out_desk(stage, display, area); break;
    case Arrangement::presenting: lay_out_slide(stage, area); break;
    case Arrangement::hand_out:
        stage.has_words = false;
        lay_out_slide(stage, area);
        break;
    case Arrangement::picture_only: stage.main_panel(area, false); break;
    }
}

}  // namespace warplens::ui
