// What a program has printed, and the picture in its two-dimensional array.
#include <cmath>

#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float line_pitch = 22;
constexpr u64 most_cells_a_side = 160;

/// The launch, among those of the first `done` steps, that was the last to leave a picture.
const ProgramLaunch* latest_picture(const ProgramTrace& trace, size_t done) {
    while (done > 0 && !trace.steps[done - 1].launch) --done;
    for (size_t launch = done == 0 ? 0 : *trace.steps[done - 1].launch + 1; launch > 0; --launch) {
        if (trace.launches[launch - 1].picture) return &trace.launches[launch - 1];
    }
    return nullptr;
}

}  // namespace

void program_output(const ProgramRun& run, size_t done, Rect rect) {
    constexpr size_t longest_line = 400;
    std::string output = run.trace.printed_by(done);
    if (output.ends_with('\n')) output.pop_back();
    const std::vector<std::string_view> lines = split(output, '\n');

    fill(rect, colour::well, panel_rounding);
    const Rect title = rect.cut_top(px(small_row + 8));
    fitted_text(title.left() + px(16, 4),
                run.trace.is_timed ? tr("Output. Its GPU times are {}.", run.origin_of_times) : tr("Output"),
                {14, colour::muted}, title.width() - px(32));
    Panel panel("output", rect, px(16, 4), colour::well);
    const Style style = value_style(16);
    const size_t columns = std::min(longest_line, static_cast<size_t>(panel.rest().width() / text_size("m", style).x));
    Rect row;
    for (const std::string_view line : lines) {
        row = panel.row(line_pitch);
        if (row.is_visible() && rect.encloses(row)) text(row.left(), abridged(std::string(line), columns - 1), style);
    }
    Panel::follow(static_cast<int>(lines.size()), row);
}

void program_picture(const ProgramTrace& trace, size_t done, Rect rect) {
    const ProgramLaunch* launch = latest_picture(trace, done);
    if (launch == nullptr) return;
    const Allocation& array = *launch->picture;
    const Shape& shape = array.shape;
    const u64 stride = divide_up(std::max(shape.columns, shape.rows()), most_cells_a_side);
    const u64 columns = divide_up(shape.columns, stride);
    const u64 rows = divide_up(shape.rows(), stride);
    const u32 channels = shape.channels >= 3 ? 3 : 1;

    // NaN stands for a value that nothing has set.
    std::vector<double> values;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (u64 cell = 0; cell < rows * columns * channels; ++cell) {
        const u64 element = cell / channels / columns * stride * shape.columns + cell / channels % columns * stride;
        const u64 at = element * shape.element_bytes() + cell % channels * size_of(shape.type);
        const double value = array.is_set(at, 1) ? number_at(shape.type, array.contents->data() + at) : NAN;
        values.push_back(value);
        if (!std::isfinite(value)) continue;
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    }
    const auto number = static_cast<u64>(launch - trace.launches.data()) + 1;
    fitted_text(rect.cut_top(px(text_row)).centre(), tr("{} after launch {}", array.name, grouped(number)), body,
                rect.width(), Align::centre);
    const Rect legend = rect.cut_bottom(px(text_row));
    const float pitch = std::min(rect.width_of_each(columns), rect.height_of_each(rows));
    const ImVec2 corner(rect.centre().x - pitch * static_cast<float>(columns) / 2, rect.min.y + px(4));
    if (lowest <= highest) {
        fitted_text({legend.centre().x, corner.y + pitch * static_cast<float>(rows) + px(14)},
                    tr("{}×{}, from {:.4g} to {:.4g}", shape.columns, shape.rows(), lowest, highest), caption,
                    legend.width(), Align::centre);
    }
    const auto share = [&](u64 index) {
        return static_cast<float>((values[index] - lowest) / std::max(highest - lowest, 1e-30));
    };
    for (u64 cell = 0; cell < rows * columns; ++cell) {
        const u64 first = cell * channels;
        ImU32 ink = colour::well;
        if (std::isfinite(values[first]))
            ink = channels == 1 ? dimmed(colour::amber, 0.08F + 0.92F * share(first))
                                : ImGui::ColorConvertFloat4ToU32({share(first), share(first + 1), share(first + 2), 1});
        const ImVec2 place = corner + to_vec(cell % columns, cell / columns) * pitch;
        draw_list().AddRectFilled(place, place + ImVec2(pitch, pitch), ink);
    }
}

}  // namespace warplens::ui
