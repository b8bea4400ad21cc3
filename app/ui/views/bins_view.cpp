// Many threads adding to few places: the input, and a bar for each bin with what its lost updates would have added.
#include <cmath>

#include "analysis/races/lost_updates.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr i64 inputs_a_row = 32;
constexpr i64 most_input_rows = 3;
constexpr float bin_names_width = 66;
constexpr float bin_height = 44;
constexpr float smallest_brick = 7;
constexpr float input_row_height = 28;
constexpr float bin_labels_height = 30;

struct Bin {
    double value = 0;
    double intended = 0;  ///< Above `value` where updates were lost.
    u32 updates = 0;
};

std::vector<Bin> bins_of(const Frame& frame, size_t output) {
    const Shape& shape = frame.buffer(output).shape;
    const auto records = frame.textures().writes(output, 0, shape.count);
    const auto values = frame.textures().values(output, 0, shape.count);
    const auto& all_intended = frame.result.report.intended_values;
    const auto intended = all_intended.find(frame.region_of(output));

    std::vector<Bin> bins;
    for (u64 index = 0; index < shape.count; ++index) {
        const double value = number_at(shape.type, &values[index * shape.element_bytes()]);
        bins.push_back({value, intended == all_intended.end() ? value : intended->second[index].value_or(value),
                        records[index].count});
        // Its cell says what it holds. No bar could.
        if (!std::isfinite(value)) bins.back().intended = 0;
    }
    return bins;
}

/// Takes its rows from the top of `rect`.
void draw_input(const Frame& frame, size_t input, const Rect& names, Rect& rect, bool hovered) {
    const Region& region = frame.buffer(input);
    const auto count = static_cast<i64>(region.shape.count);
    const i64 columns = std::clamp<i64>(count, 8, frame.is_terse ? inputs_a_row / 2 : inputs_a_row);
    const float height = frame.is_terse ? px(input_row_height) : std::min(px(input_row_height), rect.height() / 16);
    const Grid grid{rect.min + px(0, 6),
                    {rect.width_of_each(columns), height},
                    columns,
                    std::clamp<i64>(divide_up(count, columns), 1, most_input_rows)};
    text({names.min.x, grid.bounds().centre().y}, region.name, mono(19));
    buffer_cells(frame, grid, input, hovered);
    mark_accesses(frame, grid, frame.region_of(input));

    rect.min.y = grid.bounds().max.y;
    const Rect gap = rect.cut_top(px(label_row));
    if (count > grid.count())
        text(gap.right(), tr("and {} more", grouped(count - grid.count())), caption, Align::right);
}

/// A bar that stands on `foot`, with `unit` pixels for each 1. It is made of bricks where those can be told apart.
void draw_bar(const Bin& bin, const Rect& foot, float unit) {
    const auto part = [&](double from, double to) {
        return Rect{{foot.min.x, foot.max.y - unit * static_cast<float>(to)},
                    {foot.max.x, foot.max.y - unit * static_cast<float>(from)}};
    };
    const double value = std::isfinite(bin.value) ? std::fmax(bin.value, 0) : 0;
    const double top = std::fmax(bin.intended, value);
    if (unit < px(smallest_brick) || value != std::floor(value) || top != std::floor(top)) {
        draw_cell(part(0, value), Look::solid);
        if (top > value) draw_cell(part(value, top), Look::missed);
        return;
    }
    for (int brick = 0; brick < top; ++brick)
        draw_cell(part(brick, brick + 1).inset(0, px(1)), brick < value ? Look::solid : Look::missed);
}

Footer draw_bins(const Frame& frame, Rect rect, const Gesture& gesture) {
    const size_t output = frame.output();
    const Region& region = frame.buffer(output);
    const std::vector<Bin> bins = bins_of(frame, output);
    const Rect names = rect.cut_left(px(bin_names_width));
    draw_input(frame, output == 0 ? 1 : 0, names, rect, gesture.hovered);

    const Rect labels = rect.cut_bottom(px(bin_labels_height));
    const Grid row{rect.cut_bottom(px(bin_height)).min,
                   {rect.width_of_each(bins.size()), px(bin_height)},
                   static_cast<i64>(bins.size())};
    text({names.min.x, row.bounds().centre().y}, region.name, mono(19));
    if (!frame.asks()) fitted_text({names.min.x, labels.centre().y}, tr("updates"), caption, names.width() - px(4));
    buffer_cells(frame, row, output, gesture.hovered);
    mark_accesses(frame, row, frame.region_of(output));

    double tallest = 1;
    double total = 0;
    for (const Bin& bin : bins) {
        if (std::isfinite(bin.value)) tallest = std::fmax(tallest, std::fmax(bin.value, bin.intended));
        total += bin.value;
    }
    const auto unit = static_cast<float>((rect.height() - px(8)) / tallest);
    for (size_t index = 0; index < bins.size(); ++index) {
        Rect foot = row.cell(static_cast<i64>(index)).inset(row.pitch.x * 0.14F, 0);
        foot.max.y = rect.max.y - px(6);
        if (std::isfinite(tallest)) draw_bar(bins[index], foot, unit);
        const std::string updates = grouped(bins[index].updates);
        if (!frame.asks())
            fitted_text({foot.centre().x, labels.centre().y}, updates, value_style(16, colour::muted),
                        row.pitch.x - px(4), Align::centre);
    }

    const bool is_count = total >= 0 && total < 1e18 && total == std::floor(total);
    Footer footer{.legend = {{Look::solid, tr("counted")}},
                  .caption = tr("The bins add up to {}, after {} of global memory.",
                                is_count ? grouped(static_cast<u64>(total)) : fmt::format("{:.6g}", total),
                                counted(frame.result.maps.totals[output].writes, "update"))};
    if (std::ranges::any_of(bins, [](const Bin& bin) { return bin.intended > bin.value; }))
        footer.legend.push_back({Look::missed, tr("lost")});
    add_non_finite(frame, footer);
    return footer;
}

bool suits_bins(const DocumentResult& result) {
    const u64 bins = shape_after_run(result).count;
    return result.bound().buffers.size() == 2 && bins > 0 && bins <= LostUpdates::most_elements;
}

}  // namespace

extern const ViewType bins_view{.id = "bins",
                                .title = phrase("Bins"),
                                .accepts = suits_bins,
                                .create = make_view<StatelessView<draw_bins>>,
                                .needs_whole_launch = true,
                                .shows_inputs = true};

}  // namespace warplens::ui
