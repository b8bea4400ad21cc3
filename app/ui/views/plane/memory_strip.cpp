#include "analysis/trace/block_footprint.h"
#include "ui/views/plane/plane.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float narrowest_cell = 7;
constexpr float windowed_cell = 14;
constexpr float cells_height = 27;

/// A tick and the index where each row starts, and the row's name where there is room.
void label_rows(const Grid& strip, i64 row_length) {
    const Style style = mono(14, colour::muted);
    const Rect bounds = strip.bounds();
    const float y = bounds.max.y + px(13);
    const i64 end = strip.first + strip.columns;
    float free_from = 0;
    for (i64 row = strip.first / row_length; row * row_length < end; ++row) {
        const i64 first = std::max(row * row_length, strip.first);
        const float left = bounds.min.x + strip.pitch.x * static_cast<float>(first - strip.first);
        const float right =
            bounds.min.x + strip.pitch.x * static_cast<float>(std::min((row + 1) * row_length, end) - strip.first);
        if (first % row_length == 0) line({left, bounds.min.y - px(3)}, {left, bounds.max.y + px(3)}, colour::muted, 1);

        const std::string index = std::to_string(first);
        if (left < free_from || left + text_size(index, style).x + px(3) > bounds.max.x) continue;
        free_from = text({left + px(2), y}, index, style).max.x + px(5);
        const Message name = tr("row {}", row);
        const float half = text_size(name, {14}).x / 2;
        const float middle = std::max((left + right) / 2, free_from + half);
        if (middle + half + px(4) < right)
            free_from = text({middle, y}, name, {14, colour::muted}, Align::centre).max.x;
    }
}

}  // namespace

Message draw_memory_strip(const Frame& frame, const Plane& plane, Rect rect, bool hovered) {
    const Region& region = frame.buffer(plane.buffer);
    const auto count = static_cast<i64>(region.shape.count);
    if (count == 0) return {};
    text(rect.cut_top(px(text_row), px(3)).left(), tr("In memory the rows lie end to end"), body);

    const bool shows_all = rect.width_of_each(count) >= px(narrowest_cell);
    const i64 columns =
        shows_all ? count : std::clamp<i64>(static_cast<i64>(rect.width() / px(windowed_cell)), 1, count);
    const i64 first = std::clamp<i64>(frame.chosen.element.value_or(0) - columns / 2, 0, count - columns);
    const Grid strip{rect.min, {rect.width_of_each(columns), px(cells_height)}, columns, 1, first};
    paint(frame, strip.bounds(), strip.origin,
          render::CellPaint{.common = {.buffer = plane.buffer},
                            .pitch = {strip.pitch.x, strip.pitch.y},
                            .columns = columns,
                            .first = first});
    transcript::add_control("memory", strip.bounds());

    // What other blocks wrote recedes, so that the focused block's runs stand out.
    const auto records = frame.textures().writes(plane.buffer, first, columns);
    for (i64 index = first; frame.focus.thread && strip.shows(index); ++index) {
        const std::optional<ThreadId> writer = writer_of(records[index - first]);
        if (writer && frame.launch().block_of(*writer) != frame.launch().block_of(*frame.focus.thread))
            fill(strip.cell(index).inset(-0.5F), translucent(colour::panel, 120));
    }
    label_rows(strip, plane.grid.columns);
    if (const auto index = strip.index_at_pointer()) frame.offer({region.name, index}, hovered);

    const std::optional<i64> element =
        frame.focus.region == frame.region_of(plane.buffer) ? frame.focus.element : std::nullopt;
    if (element && strip.shows(*element)) {
        mark_cell(strip, *element);
        const ImVec2 from = plane.grid.cell(*element).max;
        if (plane.rect.inset(-px(3)).contains(from))
            line(from, strip.cell(*element).top() - px(0, 3), dimmed(colour::text, 0.8F), 1.2F);
    }
    if (frame.detail == nullptr) return {};
    const size_t runs = runs_written(frame.bound(), frame.trace(), frame.region_of(plane.buffer));
    const Message block = capitalised(block_name(frame.launch(), frame.trace().block));
    return runs == 0
               ? ""
               : tr_count(runs, "{1} writes {0} run of memory.", "{1} writes {0} separate runs of memory.", block);
}

}  // namespace warplens::ui
