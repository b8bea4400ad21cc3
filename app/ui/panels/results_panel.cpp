#include "ui/panels/panels.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float tabs_height = 40;
constexpr float one_line_height = 100;
constexpr float timing_height = 232;
constexpr float full_height = 282;
constexpr float sizes_width = 226;
constexpr float small_tabs_below = 960;
constexpr float device_tab_above = 1020;

bool teaches_the_device(const Document& document) {
    return !document.is_users() &&
           std::ranges::count(document.lesson()->steps, std::optional(Tab::device), &LessonStep::tab) > 0;
}

}  // namespace

float results_height(const Workspace& workspace, const Session& session, const Frame& frame) {
    const CheckReport& report = frame.result.report;
    switch (workspace.tab) {
    case Tab::timing: return px(timing_height);
    case Tab::findings:
        if (report.findings.empty() && session.error().empty()) return px(one_line_height + 2 * small_row);
        return px(report.findings.size() == 1 ? timing_height - 30 : full_height);
    case Tab::shared: return px(one_line_height - 36) + std::clamp(shared_height(frame), px(36), px(full_height));
    case Tab::output: return px(report.output.empty() ? one_line_height + small_row : full_height);
    default: return px(full_height);
    }
}

void results_panel(Workspace& workspace, Session& session, const Frame& frame, const Rect& rect) {
    fill(rect, colour::panel, panel_rounding);
    transcript::enter_panel("results");
    Rect area = rect.inset(0, px(6));
    Rect bar = area.cut_top(px(tabs_height)).inset(px(side_padding), 0);
    const CheckReport& report = frame.result.report;

    const auto offer = [&](Tab which, const char* id, const Message& label, ImU32 ink = 0) {
        if (tab(id, bar, label, workspace.tab == which, rect.width() < px(small_tabs_below) ? 15 : 17, ink))
            workspace.tab = which;
    };
    const ImU32 alarm = has_error(report.findings) ? colour::fault : colour::amber;
    const bool complete = report.is_complete();
    const std::string count = complete || !report.findings.empty() ? std::to_string(report.findings.size()) : "…";
    offer(Tab::timing, "tab:timing", tr("Timing"));
    offer(Tab::findings, "tab:findings", tr("Findings ({})", count), report.findings.empty() ? 0 : alarm);
    offer(Tab::memory, "tab:memory", tr("Memory"));
    offer(Tab::shared, "tab:shared", tr("Shared"));
    const size_t printed = report.output.size();
    offer(Tab::output, "tab:output", printed == 0 ? tr("Output") : tr("Output ({})", grouped(printed)));

    if (workspace.tab == Tab::device || teaches_the_device(frame.result.document) ||
        rect.width() > px(device_tab_above))
        offer(Tab::device, "tab:device", tr("Device"));
    TimingPanelState& timing = workspace.timing;
    const bool times_more =
        workspace.tab == Tab::timing && (timing.shows_details || timing.wishes.sweeps || timing.wishes.launch.large);
    if (times_more && !sweeps_for(frame.result.document, frame.result.resolved).empty()) {
        if (bar_button("sweeps", bar, tr("Sweeps"), 5)) timing.wishes.sweeps = !timing.wishes.sweeps;
        hint(tr("Times many launches, to find the fastest and say why"));
    }
    if (times_more && filling_the_gpu(frame.result.document) && bar.width() > px(sizes_width / 2)) {
        const Rect sizes = bar.cut_right(std::min(px(sizes_width), bar.width() + px(12))).inset(0, px(5));
        choose(timing.wishes.launch.large, segmented, "time", sizes, {phrase("This launch"), phrase("Fill the GPU")});
    }
    switch (workspace.tab) {
    case Tab::timing: timing_tab(session, timing, area); break;
    case Tab::findings: findings_tab(session, frame, area); break;
    case Tab::memory: memory_tab(frame, workspace.memory_row, area); break;
    case Tab::shared: shared_tab(frame, area); break;
    case Tab::output: output_tab(frame, area); break;
    case Tab::device: device_tab(session, area); break;
    }
}

}  // namespace warplens::ui
