#include "ui/widgets/plot.h"

#include <cmath>

#include "base/text.h"

// After theme.h, which configures ImGui.
#include <implot.h>

namespace warplens::ui {
namespace {

constexpr float x_labels_height = 26;

void configure_axis(ImAxis which, const Axis& axis) {
    ImPlot::SetupAxis(which, nullptr,
                      ImPlotAxisFlags_NoTickLabels | ImPlotAxisFlags_NoTickMarks | ImPlotAxisFlags_NoGridLines);
    if (axis.logarithmic) ImPlot::SetupAxisScale(which, ImPlotScale_Log10);
    ImPlot::SetupAxisLimits(which, axis.lowest, axis.highest, ImPlotCond_Always);
}

}  // namespace

Axis time_axis(double lowest, double highest) {
    const int first = static_cast<int>(std::floor(std::log10(std::max(lowest, 1e-9))));
    const int last = std::max(first + 1, static_cast<int>(std::ceil(std::log10(highest))));
    Axis axis{std::pow(10.0, first - 0.1), std::pow(10.0, last + 0.1), true, {}, [](double seconds) {
                  return format_seconds(seconds * 1.0001);
              }};
    for (int power = first; power <= last; ++power) axis.ticks.push_back(std::pow(10.0, power));
    return axis;
}

// The labels are drawn here, so that they thin out where they would touch, and reach the transcript.
Plot::Plot(const char* id, const Rect& rect, const Axis& x, const Axis& y) : area_(rect) {
    area_.cut_left(px(y_labels_width));
    area_.cut_bottom(x.ticks.empty() ? 0 : px(x_labels_height));
    ImGui::SetCursorScreenPos(area_.min);
    open_ = area_.width() > 8 && area_.height() > 8 &&
            ImPlot::BeginPlot(id, area_.size(), ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs);
    if (!open_) return;
    configure_axis(ImAxis_X1, x);
    configure_axis(ImAxis_Y1, y);
    ImPlot::SetupFinish();
    ImGui::PushClipRect(rect.min - px(0, 12), rect.max + px(14, 12), false);
    const Style tick_style{14, colour::muted};
    float free_from = -FLT_MAX;
    for (const double tick : x.ticks) {
        const ImVec2 foot(at(tick, y.lowest).x, area_.max.y);
        const float half = text_size(x.label(tick), tick_style).x / 2;
        if (foot.x - half < free_from) continue;
        free_from = text(foot + px(0, 14), x.label(tick), tick_style, Align::centre).max.x + px(8);
    }
    float free_below = FLT_MAX;
    for (const double tick : y.ticks) {
        const ImVec2 start(area_.min.x, at(x.lowest, tick).y);
        line(start, {area_.max.x, start.y}, colour::empty, 1);
        if (start.y + px(11) <= free_below)
            free_below = text(start - px(8, 0), y.label(tick), tick_style, Align::right).min.y;
    }
}

Plot::~Plot() {
    if (!open_) return;
    ImGui::PopClipRect();
    ImPlot::EndPlot();
}

ImVec2 Plot::at(double x, double y) const {
    return open_ ? ImPlot::PlotToPixels(x, y) : area_.min;
}

void Plot::curve(const std::vector<double>& xs, const std::vector<double>& ys, ImU32 ink, float marker,
                 bool is_estimate) const {
    if (!open_) return;
    const ImVec4 tint = ImGui::ColorConvertU32ToFloat4(ink);
    ImPlot::SetNextLineStyle(tint, px(is_estimate ? 1.2F : 2.5F));
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, px(marker),
                               is_estimate ? ImGui::ColorConvertU32ToFloat4(colour::panel) : tint,
                               is_estimate ? px(1.5F) : 0, tint);
    ImPlot::PlotLine("##curve", xs.data(), ys.data(), static_cast<int>(xs.size()));
}

}  // namespace warplens::ui
