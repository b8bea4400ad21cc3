#pragma once

#include "ui/widgets/draw.h"

namespace warplens::ui {

/// What a plot keeps at its left for the labels of the y axis.
constexpr float y_labels_width = 66;

struct Axis {
    double lowest = 0;
    double highest = 1;
    bool logarithmic = false;
    std::vector<double> ticks;
    std::function<std::string(double)> label;
};

/// Whole powers of ten around the given times.
Axis time_axis(double lowest, double highest);

/// An ImPlot plot in the program's look, without mouse control. Draw while it lives.
class Plot {
public:
    Plot(const char* id, const Rect& rect, const Axis& x, const Axis& y);
    ~Plot();
    Plot(const Plot&) = delete;
    Plot& operator=(const Plot&) = delete;

    [[nodiscard]] ImVec2 at(double x, double y) const;
    [[nodiscard]] const Rect& area() const { return area_; }
    /// A NaN leaves a gap. Estimates get a thin line and hollow markers.
    void curve(const std::vector<double>& xs, const std::vector<double>& ys, ImU32 ink, float marker,
               bool is_estimate = false) const;

private:
    bool open_ = false;
    Rect area_;
};

}  // namespace warplens::ui
