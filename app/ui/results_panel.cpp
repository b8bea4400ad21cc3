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
        if (tab(id, bar, label, state.tab == which, 17, ink)) state.tab = which;
    };
    const ImU32 alarm = has_error(outcome.findings) ? colour::fault : colour::amber;
    const bool complete = outcome.verdict && outcome.verdict->gap.empty();
    const std::string count = complete || !outcome.findings.empty() ? std::to_string(outcome.findings.size()) : "…";
    offer(Tab::timing, "tab:timing", "Timing");
    offer(Tab::findings, "tab:findings", fmt::format("Findings ({})", count), outcome.findings.empty() ? 0 : alarm);
    offer(Tab::memory, "tab:memory", "Memory");
    offer(Tab::shared, "tab:shared", "Shared");
    const size_t printed = outcome.verdict ? outcome.verdict->output.size() : 0;
    offer(Tab::output, "tab:output", printed == 0 ? "Output" : fmt::format("Output ({})", grouped(printed)));

    if (state.tab == Tab::timing && filling_the_gpu(frame.shown.setup)) {
        const std::string large = frame.session.engine().has_gpu() ? "Fill the GPU" : "A large size";
        if (const auto size = segmented("time", bar.cut_right(px(240)).inset(0, px(5)), {"This launch", large},
                                        state.time_large ? 1 : 0))
            state.time_large = *size == 1;
    }
    switch (state.tab) {
    case Tab::timing: timing_tab(frame, area); break;
    case Tab::findings: findings_tab(frame, area); break;
    case Tab::memory: memory_tab(frame, area); break;
    case Tab::shared: shared_tab(frame, area); break;
    case Tab::output: output_tab(frame, area); break;
    }
}

}  // namespace warplens::ui
