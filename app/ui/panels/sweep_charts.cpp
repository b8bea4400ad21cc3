#include <cmath>
#include <ranges>

#include "timing/explain.h"
#include "ui/panels/panels.h"
#include "ui/widgets/plot.h"

namespace warplens::ui {
namespace {

constexpr float legend_key_width = 44;  ///< A curve's line in the legend, with the gaps around it.
constexpr float axis_title_height = 22;
constexpr float row_labels_width = 124;

using Reading = std::function<double(const SweepPoint&)>;

struct Curve {
    std::string label;
    ImU32 ink = 0;
    std::vector<double> xs;
    std::vector<double> ys;
    bool is_estimate = false;
};

Curve curve_of(const Sweep& sweep, std::string label, ImU32 ink, const Reading& read) {
    Curve curve{.label = std::move(label), .ink = ink, .is_estimate = sweep.is_estimated};
    for (const SweepPoint& point : sweep.points) {
        curve.xs.push_back(static_cast<double>(point.x));
        curve.ys.push_back(point.counts() ? read(point) : NAN);
    }
    return curve;
}

std::string short_number(double value) {
    const auto number = static_cast<u64>(value);
    if (number % (1U << 20) == 0) return fmt::format("{}M", number >> 20);
    return number >= 4096 && number % 1024 == 0 ? fmt::format("{}K", number >> 10) : std::to_string(number);
}

Axis count_axis(const Sweep& sweep) {
    const auto lowest = static_cast<double>(sweep.points.front().x);
    const auto highest = static_cast<double>(sweep.points.back().x);
    Axis axis{lowest / 1.25, highest * 1.25, true, {}, short_number};
    for (const SweepPoint& point : sweep.points) axis.ticks.push_back(static_cast<double>(point.x));
    return axis;
}

Axis rate_axis(double highest) {
    const double unit = std::pow(10.0, std::floor(std::log10(highest / 2)));
    const double step = highest / unit > 8 ? 2 * unit : unit;
    Axis axis{0, highest * 1.12, false, {}, [](double rate) {
                  return rate < 10 ? fmt::format("{:g}", rate) : grouped(static_cast<u64>(rate));
              }};
    for (int tick = 0; tick * step < axis.highest; ++tick) axis.ticks.push_back(tick * step);
    return axis;
}

void draw_legend(const std::vector<Curve>& curves, const Message& unit, Rect row) {
    take_left(row, unit, caption, 28);
    std::string all;
    for (const Curve& curve : curves) all += curve.label;
    const Style style = fitted({15}, all, row.width() - px(legend_key_width) * static_cast<float>(curves.size()));
    for (const Curve& curve : curves) {
        line(row.left(), row.left() + px(18, 0), curve.ink, curve.is_estimate ? 1.2F : 3);
        row.cut_left(text(row.left() + px(24, 0), curve.label, style).width() + px(legend_key_width));
    }
}

std::vector<Curve> size_curves(const Sweep& sweep) {
    std::vector<Curve> curves{
        curve_of(sweep, tr("Kernel"), colour::accent, &SweepPoint::seconds),
        curve_of(sweep, tr("With copies"), colour::pink, [](const SweepPoint& it) { return it.with_copies().value; })};
    const Timing& first = sweep.points.front().timing;
    if (!first.cpu) return curves;
    const auto cpu = [](const std::optional<Measurement>& time) {
        return time && time->is_steady() ? time->median : NAN;
    };
    curves.push_back(curve_of(sweep, tr("CPU, {}", counted(1, "core")), colour::amber,
                              [&](const SweepPoint& it) { return cpu(it.timing.cpu); }));
    curves.push_back(curve_of(sweep, tr("CPU, {}", counted(first.cores, "core")), colour::good,
                              [&](const SweepPoint& it) { return cpu(it.timing.cpu_all_cores); }));
    for (Curve& curve : std::span(curves).last(2)) curve.is_estimate = false;
    return curves;
}

void mark_crossovers(const Plot& plot, const Sweep& sweep, const Axis& y) {
    float top = plot.area().min.y + px(16);
    const std::array crossovers{std::tuple{false, false, colour::accent, tr("the kernel beats one core")},
                                std::tuple{true, false, colour::pink, tr("with copies, beats one core")},
                                std::tuple{false, true, colour::good, tr("the kernel beats all cores")}};
    for (const auto& [with_copies, all_cores, ink, label] : crossovers) {
        const std::optional<double> from = gpu_wins_from(sweep, with_copies, all_cores);
        if (!from || *from <= static_cast<double>(sweep.points.front().x) * 1.01) continue;
        const float x = plot.at(*from, y.lowest).x;
        const bool on_left = x > plot.area().centre().x;
        line({x, top - px(8)}, {x, plot.area().max.y}, dimmed(ink, 0.7F), 1);
        text({x + px(on_left ? -8 : 8), top}, label, {15, ink}, on_left ? Align::right : Align::left);
        top += px(24);
    }
}

ChartContact line_chart(const Sweep& sweep, const Sweep* pinned, const SweepPoint* marked, Rect rect) {
    const bool by_size = sweep.kind == SweepKind::size;
    const Reading rate = &SweepPoint::gigabytes_per_second;
    std::vector<Curve> curves = size_curves(sweep);
    if (!by_size) {
        curves = {curve_of(sweep, tr("Kernel"), colour::accent, rate),
                  curve_of(sweep, tr("This GPU's copy speed"), colour::amber, &SweepPoint::copy_bandwidth)};
    }
    if (pinned != nullptr)
        curves.push_back(curve_of(*pinned, tr("Pinned: {}", pinned->points[0].spec.code.file_name), colour::muted,
                                  by_size ? &SweepPoint::seconds : rate));
    double lowest = HUGE_VAL;
    double highest = 0;
    for (const Curve& curve : curves) {
        for (const double value : curve.ys) {
            lowest = std::fmin(lowest, value);
            highest = std::fmax(highest, value);
        }
    }
    if (highest <= 0) return {};
    draw_legend(curves, by_size ? tr("Time") : "GB/s", rect.cut_top(px(control_height)));
    constexpr EnumNames<SweepKind, 3> axis_titles{{{SweepKind::block, phrase("Threads per block")},
                                                   {SweepKind::grid, phrase("Blocks")},
                                                   {SweepKind::size, phrase("Elements")}}};
    text(rect.cut_bottom(px(axis_title_height)).centre() + px(y_labels_width / 2, 0),
         translated(name_in(axis_titles, sweep.kind)), caption, Align::centre);
    const Axis y = by_size ? time_axis(lowest, highest) : rate_axis(highest);
    std::vector<Rect> columns;
    {
        const Plot plot("##sweep", rect, count_axis(sweep), y);
        if (by_size) mark_crossovers(plot, sweep, y);
        // Backwards, so that the kernel's curve lies on top. The copy speed has no markers.
        for (const Curve& curve : std::views::reverse(curves))
            plot.curve(curve.xs, curve.ys, curve.ink, !by_size && &curve == &curves[1] ? 0 : 4.5F, curve.is_estimate);
        for (size_t index = 0; index < sweep.points.size(); ++index) {
            const SweepPoint& point = sweep.points[index];
            const ImVec2 place = plot.at(curves[0].xs[index], point.counts() ? curves[0].ys[index] : y.lowest);
            columns.push_back({{place.x - px(16), plot.area().min.y}, {place.x + px(16), plot.area().max.y}});
            if (&point == marked) draw_list().AddCircle(place, px(11), colour::text, 0, px(2));
            if (index < sweep.done && !point.counts()) text(place - px(0, 14), "×", {20, colour::fault}, Align::centre);
        }
    }
    ChartContact contact;
    for (size_t index = 0; index < sweep.done; ++index) {
        const Contact touched = touch(fmt::format("point {}", sweep.points[index].x), columns[index]);
        if (touched.hovered) contact = {&sweep.points[index], touched.clicked};
    }
    return contact;
}

void draw_shape(const SweepPoint& point, const Sweep* pinned, double best, const Rect& cell) {
    const auto speed = static_cast<float>(point.counts() ? best / point.seconds() : 0);
    const ImU32 ground = dimmed(colour::accent, 0.08F + 0.92F * speed * speed);
    fill(cell, point.counts() ? ground : colour::empty, 5);
    if (!point.counts()) {
        if (!point.fault.empty()) text(cell.centre(), "×", {20, colour::fault}, Align::centre);
        return;
    }
    const ImU32 ink = speed > 0.72F ? colour::ink : colour::text;
    // Only a strip is hatched, which leaves the time easy to read.
    if (point.time().is_estimate) time_bar(Rect(cell).cut_bottom(std::min(px(10), cell.height() / 5)), ground, true);
    const std::string time = point.time().text();
    const SweepPoint* before = nullptr;
    if (pinned != nullptr) {
        for (const SweepPoint& other : pinned->points) {
            if (other.x == point.x && other.y == point.y && other.counts()) before = &other;
        }
    }
    fitted_text(cell.centre() - px(0, before != nullptr ? 9 : 0), time, {16, ink}, cell.width() - px(8), Align::centre);
    if (before != nullptr)
        text(cell.centre() + px(0, 11), fmt::format("{:.2f}×", point.seconds() / before->seconds()), {13, ink},
             Align::centre);
}

ChartContact heat_map(const Sweep& sweep, const Sweep* pinned, const SweepPoint* marked, Rect rect) {
    const Style style = mono(14, colour::muted);
    const SweepPoint* best = fastest(sweep);
    text(rect.cut_top(px(heading_row)).left(),
         pinned != nullptr ? tr("Brighter is faster. Under each time is its ratio to the pinned run's.")
                           : tr("Brighter is faster."),
         caption);
    text(rect.cut_bottom(px(axis_title_height)).centre() + px(48, 0), "blockDim.x", style, Align::centre);
    const Rect below = rect.cut_bottom(px(text_row));
    const Rect beside = rect.cut_left(px(row_labels_width));
    text(beside.left(), "blockDim.y", style);
    const int columns = std::bit_width(std::ranges::max(sweep.points, {}, &SweepPoint::x).x);
    const int rows = std::bit_width(sweep.points.back().y);
    const ImVec2 pitch = rect.size() / to_vec(columns, rows);
    const auto cell_at = [&](int column, int row) {
        return Rect::at(rect.min + pitch * to_vec(column, row), pitch).inset(px(2));
    };
    for (int column = 0; column < columns; ++column)
        text({cell_at(column, 0).centre().x, below.centre().y}, std::to_string(1 << column), style, Align::centre);
    for (int row = 0; row < rows; ++row)
        text(cell_at(0, row).left() - px(8, 0), std::to_string(1 << row), style, Align::right);
    ChartContact contact;
    for (size_t index = 0; index < sweep.points.size(); ++index) {
        const SweepPoint& point = sweep.points[index];
        const Rect cell = cell_at(std::countr_zero(point.x), std::countr_zero(point.y));
        draw_shape(point, pinned, best != nullptr ? best->seconds() : 0, cell);
        if (&point == marked) outline(cell.inset(-px(1)), colour::text, 2.5F, 6);
        const Contact touched = touch(fmt::format("point {}x{}", point.x, point.y), cell);
        if (touched.hovered && index < sweep.done) contact = {&point, touched.clicked};
    }
    return contact;
}

}  // namespace

ChartContact sweep_chart(const Sweep& sweep, const Sweep* pinned, const SweepPoint* marked, Rect rect) {
    if (sweep.kind == SweepKind::shape) return heat_map(sweep, pinned, marked, rect);
    return line_chart(sweep, pinned, marked, rect);
}

}  // namespace warplens::ui
