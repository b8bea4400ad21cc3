// A whole program's run: its calls over its arrays, its findings and its output.
#include "core/finding.h"
#include "program/speed_summary.h"
#include "program/values/array_history.h"
#include "program/verdict.h"
#include "ui/panels/panels.h"
#include "ui/views/parts/host_steps.h"

namespace warplens::ui {
namespace {

using Chart = ProgramPanelState::Chart;

constexpr float headline_height = 48;
constexpr float transport_row = 44;
constexpr float output_height = 132;
constexpr float buttons_width = 290;
constexpr float views_width = 250;
constexpr float pager_width = 130;
constexpr float gap = 12;
constexpr float wheel_step = 60;
/// Beyond this, the bars of the time line are too thin to tell apart.
constexpr size_t most_timed_steps = 2000;

const ProgramFinding* shown_finding(const ProgramPanelState& state, const ProgramTrace& trace) {
    return state.finding < trace.findings.size() ? &trace.findings[state.finding] : nullptr;
}

size_t steps_done(const ProgramPanelState& state, const ProgramTrace& trace) {
    return std::min(trace.steps.size(),
                    static_cast<size_t>(state.playback.blocks.value_or(static_cast<double>(trace.steps.size()))));
}

/// The one that playback has just made, or else the one that was clicked, or else the finding's.
std::optional<size_t> marked_step(const ProgramPanelState& state, const ProgramTrace& trace) {
    const size_t done = steps_done(state, trace);
    if (state.chosen && *state.chosen < done) return state.chosen;
    if (state.playback.blocks) return done > 0 ? std::optional(done - 1) : std::nullopt;
    const ProgramFinding* finding = shown_finding(state, trace);
    return finding != nullptr ? finding->step : std::nullopt;
}

/// The nearest launch that can be opened: at or before the marked step or the end, or else the first after it.
std::optional<u32> launch_to_open(const ProgramPanelState& state, const ProgramTrace& trace) {
    const auto is_kept = [&](const HostStep& step) { return step.launch && trace.launches[*step.launch].recorded; };
    const auto end = trace.steps.begin() +
                     static_cast<i64>(std::min(marked_step(state, trace).value_or(steps_done(state, trace)) + 1,
                                               trace.steps.size()));
    const auto before = std::find_if(std::make_reverse_iterator(end), trace.steps.rend(), is_kept);
    if (before != trace.steps.rend()) return before->launch;
    const auto after = std::find_if(end, trace.steps.end(), is_kept);
    return after == trace.steps.end() ? std::nullopt : after->launch;
}

void draw_finding(ProgramPanelState& state, const ProgramTrace& trace, bool has_controls, Rect& area) {
    const ProgramFinding* finding = shown_finding(state, trace);
    if (finding == nullptr) return;
    const size_t count = has_controls ? trace.findings.size() : 1;
    const float width = area.width() - px(36 + (count > 1 ? pager_width : 0));
    const Style cause{18, colour::text};
    const float height = text_size(finding->message, cause, width).y +
                         (finding->fix.empty() ? 0 : text_size(finding->fix, note, width).y + px(6)) + px(24);
    Rect box = area.cut_bottom(height, px(gap));
    fill(box, dimmed(finding->severity == Severity::error ? colour::fault : colour::amber, 0.16F), 6);
    box = box.inset(px(18), px(12));
    const float below = paragraph(box.min, width, finding->message, cause);
    paragraph(box.min + ImVec2(0, below + px(6)), width, finding->fix, note);
    if (count < 2) return;

    Rect pager = box.cut_right(px(pager_width - 8)).cut_top(px(name_row));
    const size_t before = state.finding;
    if (icon_button("previous finding", pager.cut_left(pager.height()), Icon::back, tr("The finding before")))
        state.finding = (before + count - 1) % count;
    if (icon_button("next finding", pager.cut_right(pager.height()), Icon::forward, tr("The next finding")))
        state.finding = (before + 1) % count;
    fitted_text(pager.centre(), tr("{} of {}", before + 1, count), note, pager.width(), Align::centre);
    if (state.finding != before) state.chosen.reset();
}

void draw_buttons(Workspace& workspace, Session& session, Rect rect) {
    ProgramPanelState& state = workspace.program;
    Rect row = rect.cut_bottom(px(button_height), px(gap));
    if (button("kernel alone", row.cut_right(row.width() / 2 - px(4), px(8)), tr("Kernel alone"))) {
        state.is_shown = false;
        if (workspace.document.opened) forget_arguments(workspace.document);
    }
    if (button("run program", row, tr("Run again"))) start_program(workspace, session);

    const ProgramRun* run = session.program().run();
    const std::optional<u32> launch = run != nullptr && run->is_of(workspace.document, workspace.editor.text)
                                          ? launch_to_open(state, run->trace)
                                          : std::nullopt;
    if (!launch) return;
    const Rect open = rect.cut_bottom(px(bar_row + 4));
    const Contact contact = touch("open launch", open);
    fill(open, contact.hovered ? dimmed(colour::accent, 0.85F) : colour::accent, 6);
    fitted_text(open.centre(), tr("Open launch {} in the picture", grouped(*launch + 1)), {17, colour::ink},
                open.width() - px(12), Align::centre);
    if (!contact.clicked) return;
    if (workspace.document.project() != nullptr)
        show_file(workspace, run->file_names.at(run->trace.launches[*launch].kernel_file));
    open_launch(workspace.document, run->trace, *launch);
    select(workspace, {.thread = 0});
    workspace.playback = {};
    workspace.views = {};
    state.is_shown = false;
    state.playback.playing = false;
}

void draw_transport(ProgramPanelState& state, const ProgramTrace& trace, Rect row) {
    const Rect views = row.cut_right(px(views_width), px(gap));
    if (trace.steps.size() <= most_timed_steps) {
        choose(state.shown_chart, segmented, "program view", views,
               {phrase("Arrays"), phrase("Speed"), phrase("Time")});
    } else {
        if (state.shown_chart == Chart::time_line) state.shown_chart = Chart::speed;
        choose(state.shown_chart, segmented, "program view", views, {phrase("Arrays"), phrase("Speed")});
    }
    const std::optional<double> before = state.playback.blocks;
    plain_transport(state.playback, trace.steps.size(), row);
    if (state.playback.blocks != before) state.chosen.reset();
}

void draw_chart(ProgramPanelState& state, const ProgramRun& run, Rect area) {
    const ProgramTrace& trace = run.trace;
    const size_t done = steps_done(state, trace);
    if (state.shown_chart == Chart::speed) {
        program_speed(run, area);
        return;
    }
    if (state.picture.chosen >= trace.arrays.size()) state.picture.chosen.reset();
    // The room stays taken before the first launch too, so that the chart holds still while it is played.
    const std::optional<u32> last =
        state.picture.chosen ? state.picture.chosen : latest_picture(trace, trace.steps.size());
    if (last && state.shown_chart == Chart::arrays) {
        const float spare = area.height() - CallChart::height_for(run.folded) - px(gap);
        const float beside = area.width() * 0.26F;
        const Rect place = spare >= beside ? area.cut_bottom(spare, px(gap)) : area.cut_right(beside, px(gap));
        const u32 array = state.picture.chosen.value_or(latest_picture(trace, done).value_or(*last));
        program_picture(trace, array, state.picture.chosen && state.chosen ? std::min(done, *state.chosen + 1) : done,
                        state.picture, place);
    }
    const Contact contact = touch("view", area);
    const ImGuiIO& io = ImGui::GetIO();
    ImVec2 drag = contact.held ? io.MouseDelta : ImVec2();
    if (contact.hovered) drag += ImVec2(io.MouseWheel + io.MouseWheelH, io.MouseWheel) * px(wheel_step);
    std::optional<size_t> pointed;
    if (state.shown_chart == Chart::time_line) {
        text_in(area.cut_bottom(px(text_row)), tr("Times are {}", run.origin_of_times) + ".", {15, colour::amber});
        pointed = draw_time_chart(trace, done, area);
    } else {
        pointed = state.chart.draw(trace, run.folded, {done, marked_step(state, trace), shown_finding(state, trace)},
                                   area, drag);
    }
    const std::optional<u32> row =
        state.shown_chart == Chart::arrays && contact.hovered ? state.chart.pointed_row() : std::nullopt;
    if (row && !pointed) tooltip(tr("Click to see this array"));
    if (!contact.clicked || has_dragged()) return;
    if (pointed || row) state.chosen = pointed;
    // Of a loop's arrays that share a row, the latest.
    for (u32 array = 0; row && array < trace.arrays.size(); ++array) {
        if (run.folded.row_of[array] == *row) state.picture.chosen = array;
    }
}

/// The first piece of advice shows beside every chart, since it may say that the output's times mislead.
void draw_first_advice(const ProgramRun& run, Rect& area) {
    const Message text = run.advice.front().advice.message + " " + tr("Speed, below, has the advice.");
    area.cut_top(paragraph(area.min, area.width(), text, {16, colour::amber}), px(gap));
}

Message verdict_of(const Workspace& workspace, const ProgramRun& run) {
    if (!run.is_of(workspace.document, workspace.editor.text)) return tr("The code has changed since.");
    const ProgramFinding* finding = shown_finding(workspace.program, run.trace);
    if (Message verdict = verdict_on(run.trace); finding == nullptr || !verdict.empty()) return verdict;
    return title_of(finding->kind) + (finding->array ? ": " + run.trace.arrays[*finding->array].name + "." : ".");
}

/// The last is the one that matters most.
std::vector<std::pair<SourceLine, ImU32>> marked_lines(const ProgramPanelState& state, const ProgramTrace& trace) {
    std::vector<std::pair<SourceLine, ImU32>> lines;
    const ProgramFinding* finding = shown_finding(state, trace);
    if (finding != nullptr && !state.chosen && !state.playback.blocks) {
        for (const SourceLine line : finding->related) lines.emplace_back(line, colour::amber);
        lines.emplace_back(finding->line, colour::fault);
    } else if (const std::optional<size_t> step = marked_step(state, trace)) {
        lines.emplace_back(SourceLine{trace.steps[*step].call.file, trace.steps[*step].call.line}, colour::accent);
    }
    return lines;
}

/// Opens a line's file when that line comes to be marked. The learner may then go to another.
void follow_marked_line(Workspace& workspace, const ProgramRun& run) {
    const auto lines = marked_lines(workspace.program, run.trace);
    const SourceLine line = lines.empty() ? SourceLine{} : lines.back().first;
    if (std::exchange(workspace.program.followed, line) != line && line.line > 0 && !workspace.editor.is_open)
        show_file(workspace, run.file_names.at(line.file));
}

}  // namespace

std::map<int, ImU32> program_lines(const ProgramPanelState& state, const ProgramRun& run, const std::string& file) {
    std::map<int, ImU32> lines;
    for (const auto& [line, ink] : marked_lines(state, run.trace)) {
        if (run.file_names.at(line.file) == file) lines[line.line] = ink;
    }
    return lines;
}

void program_panel(Workspace& workspace, Session& session, bool has_controls, const Rect& rect) {
    ProgramPanelState& state = workspace.program;
    ProgramSession& program = session.program();
    const Panel panel("program", rect, px(side_padding, 12));
    Rect area = panel.rest();
    const Rect headline = area.cut_top(px(headline_height));
    if (program.is_running()) {
        const Progress& launch = session.launcher().progress();
        const bool is_in_launch = !program.is_compiling() && launch.seconds_left().has_value();
        const double share = program.is_compiling() ? 0 : program.seconds_running() / limits::program_seconds;
        Message doing = program.is_compiling() ? tr("Compiling the program") : tr("Running the program");
        if (is_in_launch) doing = with_time_left(tr("Running the launch"), session);
        if (progress_bar(headline, doing, is_in_launch ? launch.share() : std::min(share, 1.0))) program.cancel();
        return;
    }
    Rect bottom = area.cut_bottom(px(output_height - desk_or_hall(0, 36)), px(gap));
    if (has_controls) draw_buttons(workspace, session, bottom.cut_right(px(buttons_width), px(gap)));
    const ProgramRun* run = program.run();
    if (run == nullptr) {
        text_in(headline, tr("The program did not run."), {22, colour::fault});
        const Clip clip(area);
        paragraph(area.min, area.width(), program.error(), mono(16));
        return;
    }
    sentence(headline, summarise_program(run->trace) + " " + verdict_of(workspace, *run), {22, colour::text});
    if (program.is_checking() && has_controls) {
        if (progress_bar(area.cut_top(px(title_height)), with_time_left(tr("Checking every block"), session),
                         session.launcher().progress().share()))
            program.cancel();
    } else if (const Message scope = scope_of_check(run->trace); !scope.empty()) {
        const Style style{16, run->trace.what_is_unchecked().empty() ? colour::muted : colour::amber};
        area.cut_top(paragraph(area.min, area.width(), scope, style), px(gap));
    }
    if (!run->advice.empty() && !run->trace.has_error() && state.shown_chart != Chart::speed && has_controls)
        draw_first_advice(*run, area);
    draw_finding(state, run->trace, has_controls, area);
    if (has_controls) draw_transport(state, run->trace, area.cut_bottom(px(transport_row)).inset(0, px(6)));
    draw_chart(state, *run, area);
    follow_marked_line(workspace, *run);
    program_output(*run, steps_done(state, run->trace), has_controls, bottom);
}

}  // namespace warplens::ui
