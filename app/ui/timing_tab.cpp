#include <fmt/format.h>

#include <cmath>

#include "ui/panels.h"

// After ui/theme.h, which configures ImGui.
#include <implot.h>

namespace warplens::ui {
namespace {

struct Bar {
    std::string_view label;
    Measurement time;
    ImU32 colour = 0;
};

std::vector<Bar> bars_of(const Timing& timing) {
    std::vector<Bar> bars;
    if (timing.gpu) {
        bars = {{"Copy in", timing.gpu->copy_in, colour::muted},
                {"Kernel", timing.gpu->kernel, colour::accent},
                {"Copy out", timing.gpu->copy_out, colour::muted}};
    }
    if (timing.cpu) bars.push_back({"CPU loop", *timing.cpu, colour::amber});
    return bars;
}

void draw_bars(Panel& panel, const Timing& timing, bool stale) {
    const std::vector<Bar> bars = bars_of(timing);
    double longest = 1e-12;
    for (const Bar& bar : bars) longest = std::max(longest, bar.time.median);
    const float height = std::min(38.0F, panel.rest().height() / px(4));
    for (const Bar& bar : bars) {
        Rect row = panel.row(height);
        touch(bar.label, row);
        hint(fmt::format("The median of {} after a warm-up. The middle half lay between {} and {}. Each moves {}.",
                         counted(bar.time.runs, "run"), format_seconds(bar.time.low), format_seconds(bar.time.high),
                         format_bytes(bar.time.bytes)));
        const ImU32 ink = stale ? colour::faint : colour::text;
        text(row.cut_left(px(88)).left(), bar.label, body);
        const double rate = bar.time.gigabytes_per_second();
        text(row.cut_right(px(104)).right(), fmt::format("{:.{}f} GB/s", rate, rate < 1 ? 3 : (rate < 100 ? 1 : 0)),
             caption, Align::right);
        text(row.cut_right(px(56)).right(),
             fmt::format("±{:.0f}%", 50 * (bar.time.high - bar.time.low) / std::max(bar.time.median, 1e-12)), caption,
             Align::right);
        text(row.cut_right(px(86)).right(), format_seconds(bar.time.median), {16, ink, Face::strong}, Align::right);
        const float length = std::max(px(3), row.width() * static_cast<float>(bar.time.median / longest));
        fill(row.cut_left(length).inset(0, row.height() * 0.19F), stale ? dimmed(bar.colour, 0.4F) : bar.colour, 4);
    }
}

void plot_series(const char* name, const std::vector<double>& seconds, ImU32 ink) {
    const ImVec4 tint = ImGui::ColorConvertU32ToFloat4(ink);
    ImPlot::SetNextLineStyle(tint, px(2));
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, px(3), tint, 0, tint);
    ImPlot::PlotLine(name, seconds.data(), static_cast<int>(seconds.size()));
}

void draw_history(const std::vector<Timed>& history, Rect rect) {
    std::vector<double> kernel;
    std::vector<double> cpu;
    double low = HUGE_VAL;
    double high = 0;
    for (const Timed& timed : history) {
        kernel.push_back(timed.timing.gpu ? timed.timing.gpu->kernel.median : NAN);
        cpu.push_back(timed.timing.cpu ? timed.timing.cpu->median : NAN);
        low = std::fmin(low, std::fmin(kernel.back(), cpu.back()));
        high = std::fmax(high, std::fmax(kernel.back(), cpu.back()));
    }
    if (high <= 0 || rect.height() < px(70)) return;
    text(rect.cut_top(px(28)).right(), "History, as the sliders move", caption, Align::right);
    const int first = static_cast<int>(std::floor(std::log10(std::max(low, 1e-9))));
    const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(high))));
    std::vector<double> ticks;
    for (int power = first; power <= last; power += 1 + (last - first) / 5) ticks.push_back(std::pow(10.0, power));

    ImGui::SetCursorScreenPos(rect.min);
    if (!ImPlot::BeginPlot("##history", rect.size(),
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs))
        return;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoDecorations, ImPlotAxisFlags_NoTickMarks);
    ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    ImPlot::SetupAxisFormat(ImAxis_Y1, [](double seconds, char* out, int size, void* /*data*/) {
        const auto end = fmt::format_to_n(out, size - 1, "{}", format_seconds(seconds * 1.0001));
        *end.out = '\0';
        return static_cast<int>(end.out - out);
    });
    ImPlot::SetupAxisTicks(ImAxis_Y1, ticks.data(), static_cast<int>(ticks.size()));
    ImPlot::SetupAxesLimits(-0.5, std::max(9.5, static_cast<double>(history.size()) - 0.5), std::pow(10.0, first - 0.1),
                            std::pow(10.0, last + 0.1), ImPlotCond_Always);
    plot_series("Kernel", kernel, colour::accent);
    plot_series("CPU loop", cpu, colour::amber);
    ImPlot::EndPlot();
}

}  // namespace

void timing_tab(Frame& frame, Rect rect) {
    const Session& session = frame.session;
    draw_history(session.history(), rect.cut_right(rect.width() * 0.32F).inset(px(20), px(6)));
    Panel panel("timing", rect, px(24, 6));
    const Rect title = panel.row(28);
    const std::optional<Timed>& timed = session.timed();
    const std::string what = session.is_timed() && timed ? timed->launch : "Measuring…";
    text(title.left(), what, fitted(mono(14, colour::muted), what, title.width()));
    if (!timed) return;
    draw_bars(panel, timed->timing, !session.is_timed());
    if (timed->timing.gpu) return;
    panel.gap(8);
    const std::string_view aside = session.engine().has_gpu()
                                       ? ""
                                       : " How long the emulator takes says nothing about a GPU, so that is not shown.";
    panel.paragraph(fmt::format("There is no GPU time: {}.{}", timed->timing.no_gpu_time, aside), note);
}

}  // namespace warplens::ui
