// The most operations a second that a GPU allows, against the operations that a kernel does for each byte of its data.
#include <cmath>

#include "timing/explain.h"
#include "ui/panels/speed/speed.h"

namespace warplens::ui {
namespace {

constexpr double least_intensity = 1.0 / 32;
constexpr double most_intensity = 1024;

/// Both axes are logarithmic.
struct RoofChart {
    Rect rect;
    double lowest = 0;
    double highest = 0;

    [[nodiscard]] ImVec2 at(double intensity, double rate) const {
        const auto share = [](double value, double low, double high) {
            return static_cast<float>(std::log(std::clamp(value, low, high) / low) / std::log(high / low));
        };
        return {rect.min.x + rect.width() * share(intensity, least_intensity, most_intensity),
                rect.max.y - rect.height() * share(rate, lowest, highest)};
    }
};

double intensity_of(const model::Estimate& estimate) {
    return std::clamp(estimate.counts.operations / std::max(estimate.footprint_bytes, 1.0), least_intensity,
                      most_intensity);
}

/// A launch off the chart's left edge, such as a copy, stands on that edge, as far below the roof as its bytes are
/// slow.
double rate_of(const model::Estimate& estimate, double seconds) {
    return std::max(estimate.counts.operations, least_intensity * estimate.footprint_bytes) / seconds;
}

}  // namespace

void roofline(const model::Estimate& estimate, Seconds time, const std::vector<KeptLaunch>& kept,
              const std::vector<ComparedTime>& compared, Rect rect) {
    const model::Gpu& gpu = *estimate.gpu;
    const double peak = peak_operations(estimate);
    const double intensity = intensity_of(estimate);
    const double rate = rate_of(estimate, time.value);
    // Data that stays in L2 can come faster than DRAM gives it.
    const bool is_above_dram = rate > intensity * gpu.copy_bytes();
    const double bandwidth = is_above_dram ? gpu.l2_read_bytes : gpu.copy_bytes();
    const double roof = std::min(peak, intensity * bandwidth);

    touch("roofline", rect);
    hint(
        tr("The line is the most that the GPU can do. On the slope memory sets that, and on the flat part arithmetic. "
           "This launch does {:.2g} operations for each byte, at {}.",
           estimate.counts.operations / std::max(estimate.footprint_bytes, 1.0),
           model::rough_rate(estimate.counts.operations / time.value, "op/s")));
    part_title(rect, tr("Roofline"), tr("this launch reaches {:.2g}% of the roof", std::min(100 * rate / roof, 99.0)));
    fitted_text(rect.cut_bottom(px(small_row)).centre(),
                tr("Across: operations for each byte. Up: operations a second"), caption, rect.width(), Align::centre);
    const Rect ticks = rect.cut_bottom(px(small_row - 3));
    if (rect.height() < px(bar_row)) return;
    const RoofChart chart{rect.inset(px(8), 0), std::clamp(rate / 3, peak * 1e-9, least_intensity * bandwidth / 4),
                          peak * 6};
    line({chart.rect.min.x, chart.rect.min.y + px(6)}, {chart.rect.min.x, chart.rect.max.y}, colour::line);
    line({chart.rect.min.x, chart.rect.max.y}, chart.rect.max, colour::line);
    for (const double tick : {0.1, 1.0, 10.0, 100.0})
        text({chart.at(tick, peak).x, ticks.centre().y}, fmt::format("{:g}", tick), caption, Align::centre);

    const ImVec2 foot = chart.at(least_intensity, least_intensity * bandwidth);
    const ImVec2 ridge = chart.at(peak / bandwidth, peak);
    line(foot, ridge, colour::text, 2);
    line(ridge, chart.at(most_intensity, peak), colour::text, 2);
    text(chart.at(most_intensity, peak) - px(0, 12), model::rough_rate(peak, "FLOP/s"), caption, Align::right);
    const Message slope = fmt::format("{} {}", is_above_dram ? "L2" : "DRAM", model::rough_rate(bandwidth, "B/s"));
    const ImVec2 on_slope = foot + (ridge - foot) * 0.8F;
    text({std::max(on_slope.x - px(12), foot.x + px(8) + text_size(slope, caption).x),
          std::max(on_slope.y - px(12), chart.rect.min.y)},
         slope, caption, Align::right);

    for (const KeptLaunch& other : kept) {
        if (other.estimate->gpu == estimate.gpu)
            draw_list().AddCircleFilled(
                chart.at(intensity_of(*other.estimate), rate_of(*other.estimate, other.time.value)), px(4),
                colour::muted);
    }
    std::vector<Rect> labels;
    const auto mark = [&](const model::Estimate& launch, Seconds taken, const Message& label, ImU32 ink) {
        const ImVec2 place = chart.at(intensity_of(launch), rate_of(launch, taken.value));
        draw_list().AddCircleFilled(place, px(7), taken.is_estimate ? dimmed(ink, 0.35F) : ink);
        draw_list().AddCircle(place, px(7), ink, 0, px(2));
        const Style style{desk_or_hall(15, 17), ink};
        const ImVec2 size = text_size(label, style);
        // Under the roof, and under any label that is there already.
        const float drop = place.y < chart.rect.max.y - px(text_row) ? px(4) : -size.y;
        const bool fits_at_right = place.x + px(10) + size.x <= chart.rect.max.x;
        Rect box = Rect::at(place + ImVec2(fits_at_right ? px(10) : -px(10) - size.x, drop), size);
        for (const Rect& other : labels) {
            if (box.min.x < other.max.x && other.min.x < box.max.x && std::abs(box.min.y - other.min.y) < size.y)
                box = Rect::at({box.min.x, other.max.y}, size);
        }
        labels.push_back(text(box.left(), label, style));
    };
    line(chart.at(intensity, rate), chart.at(intensity, roof), colour::faint, 1);
    mark(estimate, time, compared.empty() ? tr("this launch") : compared.back().label, colour::amber);
    for (const ComparedTime& rival : compared) {
        if (&rival != &compared.back() && rival.estimate && rival.seconds)
            mark(*rival.estimate, *rival.seconds, rival.label, colour::muted);
    }
}

}  // namespace warplens::ui
