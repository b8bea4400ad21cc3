#include "ui/views/parts/array_layout.h"

#include <cmath>

namespace warplens::ui {
namespace {

constexpr float widest_cell = 72;
constexpr float narrowest_single_row = 25;
constexpr i64 always_one_row = 32;
constexpr float fine_cell = 3;  ///< In pixels of the screen. Smaller cells no longer get rows of pixels to themselves.
constexpr float tallest_fine_row = 10;
constexpr float readable_cell = 40;
constexpr float block_header = 34;
constexpr float label_line = 26;
constexpr float lowest_row_under_arcs = 29;
constexpr float lowest_single_row = 42;
constexpr float tallest_single_row = 60;
constexpr float widest_gap = 60;
constexpr float drag_a_row = 160;

float least_gap() {
    return px(desk_or_hall(14, 5));
}

struct Metrics {
    const std::vector<Strip>& strips;
    Rect rect;
    i64 start = 0;  ///< Below 0 when accesses strayed before a buffer.
    bool is_one_row = false;
    i64 unit = 1;  ///< Rows hold whole blocks where they can, so that blocks line up.

    [[nodiscard]] i64 rows(const Strip& strip, i64 columns) const {
        return std::max<i64>(1, (strip.end - start + columns - 1) / columns);
    }
    [[nodiscard]] i64 longest() const {
        return std::max<i64>(1, std::ranges::max(strips, {}, &Strip::end).end - start);
    }
    [[nodiscard]] float pitch(i64 columns) const { return std::min(rect.width_of_each(columns), px(widest_cell)); }
    [[nodiscard]] float free_height() const {
        return rect.height() - px(block_header + 2 * label_line) - least_gap() * static_cast<float>(strips.size());
    }
    [[nodiscard]] bool fits(i64 columns, i64 most_rows) const {
        i64 total = 0;
        for (const Strip& strip : strips) total += std::min(rows(strip, columns), most_rows);
        return static_cast<float>(total) * pitch(columns) <= free_height();
    }
    /// Rounded up to whole blocks, or where a block is longer than that, to an even part of one.
    [[nodiscard]] i64 snapped(double columns) const {
        const i64 wanted = std::max<i64>(static_cast<i64>(std::ceil(columns)), 8);
        // With whole rounds of the palette in a row, a column keeps one colour, and so cannot shimmer.
        const auto round = unit * static_cast<i64>(palette::owners.size());
        if (pitch(wanted) < fine_cell && round <= longest()) return static_cast<i64>(align_up(wanted, round));
        if (unit <= wanted) return static_cast<i64>(align_up(wanted, unit));
        for (i64 part = wanted; part <= 2 * wanted; ++part) {
            if (unit % part == 0) return part;
        }
        return static_cast<i64>(align_up(wanted, 8));
    }
    /// Zoomed in, it is whole blocks or eights. Scenes count their camera's y in these rows, so the rule must stay.
    [[nodiscard]] i64 zoomed_columns(double zoom) const {
        const auto wanted = static_cast<i64>(std::ceil(zoom));
        return static_cast<i64>(align_up(std::max<i64>(wanted, 8), unit <= wanted ? unit : 8));
    }
    /// The next row length at or past `wanted` that is whole blocks, or an even part of one in eights.
    [[nodiscard]] double lined_up(double wanted, bool is_shrinking) const {
        const auto block = static_cast<double>(unit);
        if (wanted >= block) return block * (is_shrinking ? std::floor(wanted / block) : std::ceil(wanted / block));
        double shorter = 8;
        for (i64 part = 8; part <= unit && unit % 8 == 0; part += 8) {
            if (unit % part != 0) continue;
            if (static_cast<double>(part) >= wanted && !is_shrinking) return static_cast<double>(part);
            if (static_cast<double>(part) <= wanted) shorter = static_cast<double>(part);
        }
        return unit % 8 == 0 ? shorter : wanted;
    }
    /// One row if its cells stay wide enough; otherwise about the fewest columns at which all rows fit.
    [[nodiscard]] i64 fitting_columns() const {
        if (is_one_row) return longest();
        i64 columns = snapped(rect.width() / px(readable_cell + 8));
        while (columns < longest() && !fits(columns, longest()))
            columns = snapped(static_cast<double>(columns) * 1.03 + 1);
        return std::min(columns, longest());
    }
    /// The most rows of each strip that can be on screen. Close up it is one, which leaves room for labels and lines.
    [[nodiscard]] i64 rows_shown(i64 columns, bool zoomed) const {
        if (!zoomed) return longest();
        i64 low = 1;
        i64 high = pitch(columns) >= px(readable_cell - 4) ? 1 : longest();
        while (low < high) {
            const i64 middle = (low + high + 1) / 2;
            if (fits(columns, middle)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
};

/// Sizes each strip, gives the spare height to arcs and then to gaps, and stacks the strips in the middle.
void place(const Metrics& metrics, i64 columns, i64 most_rows, double first_row, std::vector<Strip>& strips) {
    const Rect& rect = metrics.rect;
    // Small cells get whole pixels, since uneven ones would show as stripes.
    const float exact = metrics.pitch(columns);
    const float pitch = exact >= fine_cell && exact < least_pitch_for_text ? std::floor(exact) : exact;
    i64 all_rows = 0;
    for (const Strip& strip : strips) all_rows += std::min(metrics.rows(strip, columns), most_rows);
    const float filling = std::min(metrics.free_height() / static_cast<float>(all_rows), px(tallest_fine_row));
    const float row_height = pitch < fine_cell ? (filling > 1 ? std::floor(filling) : filling) : pitch;
    // Rows get lower to leave room for arcs, while their values still fit.
    const auto count = static_cast<float>(strips.size());
    const float beside_arcs =
        std::max((metrics.free_height() - strips.back().headroom) / count, px(lowest_row_under_arcs));
    const float single = std::min({std::clamp(pitch * 1.15F, px(lowest_single_row), px(tallest_single_row)),
                                   beside_arcs, metrics.free_height() / count});
    float spare = rect.height() - px(block_header + 2 * label_line);
    for (Strip& strip : strips) {
        const i64 rows = std::min(metrics.rows(strip, columns), most_rows);
        const i64 row = std::min<i64>(std::llround(first_row), metrics.rows(strip, columns) - rows);
        strip.grid = {
            .pitch = {pitch, std::max(most_rows == 1 || columns >= metrics.longest() ? single : row_height, 1e-3F)},
            .columns = columns,
            .rows = rows,
            .first = metrics.start + row * columns};
        // A short buffer beside long ones, such as a sum for each block, gets cells of its own size.
        const i64 length = strip.end - metrics.start;
        if (strip.buffer && pitch < least_pitch_for_text && length > 0 && length <= 64) {
            strip.grid = {.pitch = {std::min(rect.width_of_each(length), px(widest_cell)), px(26)},
                          .columns = length,
                          .first = metrics.start};
        }
        spare -= strip.grid.bounds().height();
    }
    for (Strip& strip : strips) {
        strip.headroom = strip.grid.rows == 1 ? std::clamp(spare - least_gap() * count, 0.0F, strip.headroom) : 0;
        spare -= strip.headroom;
    }
    const float gap = std::clamp(spare / count, 0.0F, px(widest_gap));
    ImVec2 corner(rect.centre().x - pitch * static_cast<float>(columns) / 2,
                  rect.min.y + px(block_header) + (spare - gap * (count - 1)) / 2);
    for (Strip& strip : strips) {
        corner.y += strip.headroom;
        strip.grid.origin = {std::round(corner.x), std::round(corner.y)};
        corner.y += strip.grid.bounds().height() + gap + (strip.buffer ? 0 : px(label_line));
    }
}

/// The index that zooming should keep in view.
i64 anchor_of(const Frame& frame, const Gesture& gesture, const std::vector<Strip>& strips, bool by_pointer) {
    for (const Strip& strip : strips) {
        const std::optional<i64> index = strip.grid.index_at(gesture.pivot);
        if (by_pointer && index) return *index;
    }
    return frame.focus.element.value_or(frame.focus.thread.value_or(0));
}

/// How far before its start any of the arrays was accessed.
i64 strays_before(const Frame& frame) {
    u64 most = 0;
    for (const BufferTotals& totals : frame.result.maps.totals) most = std::max<u64>(most, totals.strays_before);
    return static_cast<i64>(most);
}

}  // namespace

bool fits_one_row(const Frame& frame, float width) {
    const i64 longest = std::ranges::max(strips_of(frame), {}, &Strip::end).end + strays_before(frame);
    const float pitch = width / static_cast<float>(std::max<i64>(longest, 1));
    if (longest > always_one_row && pitch < px(narrowest_single_row)) return false;
    if (!frame.is_terse) return true;

    size_t letters = 0;
    for (size_t buffer = 0; buffer < frame.bound().buffers.size(); ++buffer)
        letters = std::max(letters, widest_value(frame, buffer, 0, longest));
    return pitch >= width_for_letters(letters);
}

void lay_out_strips(const Frame& frame, Camera& camera, Rect rect, const Gesture& gesture, std::vector<Strip>& strips) {
    Metrics metrics{strips, rect, -strays_before(frame), fits_one_row(frame, rect.width()),
                    frame.bound().refusal ? 1 : frame.launch().block_threads()};
    const i64 fitting = metrics.fitting_columns();

    const auto arrange = [&] {
        if (camera.zoom && metrics.zoomed_columns(*camera.zoom) >= fitting) camera = {};
        const i64 columns = camera.zoom ? metrics.zoomed_columns(*camera.zoom) : fitting;
        const i64 most_rows = metrics.rows_shown(columns, camera.zoom.has_value());
        const double all_rows = std::ceil(static_cast<double>(metrics.longest()) / static_cast<double>(columns));
        camera.y = std::clamp(camera.y, 0.0, std::max(0.0, all_rows - static_cast<double>(most_rows)));
        place(metrics, columns, most_rows, camera.y, strips);
        return most_rows;
    };
    arrange();
    const bool reveals = frame.reveals_selection &&
                         (camera.zoom || (!metrics.is_one_row && (frame.finding || frame.selected.is_sought)));
    if (reveals || gesture.zoom != 1) {
        const i64 anchor = anchor_of(frame, gesture, strips, !reveals && gesture.hovered);
        const double wanted = std::max(8.0, camera.zoom.value_or(static_cast<double>(fitting)) / gesture.zoom);
        camera.zoom = reveals ? 16 : metrics.lined_up(wanted, gesture.zoom > 1);
        const i64 most_rows = arrange();
        const i64 row = (anchor - metrics.start) / strips[0].grid.columns - most_rows / 2;
        camera.y = static_cast<double>(row);
    }
    // Dragging up, or to the left, moves on through the array.
    camera.y -= gesture.drag.y / strips[0].grid.pitch.y + gesture.drag.x / px(drag_a_row);
    arrange();
}

}  // namespace warplens::ui
