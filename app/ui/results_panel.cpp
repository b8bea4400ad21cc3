#include <fmt/format.h>

#include "ui/panels.h"
#include "ui/transcript.h"

namespace warplens::ui {

void results_panel(Frame& frame, const Rect& rect) {
    fill(rect, colour::panel, 9);
    transcript::enter_panel("results");
    Rect area = rect.inset(0, px(6));
    Rect bar = area.cut_top(px(40)).inset(px(24), 0);
    const Outcome& outcome = frame.outcome();
    State& state = frame.state;
    const auto offer = [&](Tab which, const char* id, const std::string& label, ImU32 ink = 0) {
        if (tab(id, bar, label, state.tab == which, rect.width() < px(960) ? 15 : 17, ink)) state.tab = which;
    };
    const ImU32 alarm = has_error(outcome.findings) ? colour::fault : colour::amber;
    const bool complete = outcome.verdict && outcome.verdict->gap.empty();
    const std::string count = complete || !outcome.findings.empty() ? std::to_string(outcome.findings.size()) : "…";
    offer(Tab::timing, "tab:timing", tr("Timing"));
    offer(Tab::findings, "tab:findings", tr("Findings ({})", count), outcome.findings.empty() ? 0 : alarm);
    offer(Tab::memory, "tab:memory", tr("Memory"));
    offer(Tab::shared, "tab:shared", tr("Shared"));
    const size_t printed = outcome.verdict ? outcome.verdict->output.size() : 0;
    offer(Tab::output, "tab:output", printed == 0 ? tr("Output") : tr("Output ({})", grouped(printed)));

    if (state.tab == Tab::device || frame.lesson().id == "hardware" || rect.width() > px(1020))
        offer(Tab::device, "tab:device", tr("Device"));
    Laboratory& lab = state.lab;
    if (state.tab == Tab::timing && !sweeps_for(frame.shown.setup, frame.shown.plan).empty()) {
        if (button("sweeps", bar.cut_right(px(100)).inset(0, px(5)), tr("Sweeps"))) lab.shows_sweep = !lab.shows_sweep;
        hint(tr("Times many launches, to find the fastest and say why"));
        bar.cut_right(px(8));
    }
    if (state.tab == Tab::timing && filling_the_gpu(frame.shown.setup)) {
        if (const auto size = segmented("time", bar.cut_right(std::min(px(226), bar.width() + px(12))).inset(0, px(5)),
                                        {phrase("This launch"), phrase("Fill the GPU")}, lab.choice.large ? 1 : 0))
            lab.choice.large = *size == 1;
    }
    switch (state.tab) {
    case Tab::timing: timing_tab(frame, area); break;
    case Tab::findings: findings_tab(frame, area); break;
    case Tab::memory: memory_tab(frame, area); break;
    case Tab::shared: shared_tab(frame, area); break;
    case Tab::output: output_tab(frame, area); break;
    case Tab::device: device_tab(frame, area); break;
    }
}

}  // namespace warplens::ui
