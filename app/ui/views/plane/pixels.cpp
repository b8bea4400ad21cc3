// An image's pixels: their colours from the shader, and close up a label on each.
#include "ui/views/plane/plane.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

/// A pixel's bytes as the picture shows them now; null when it has none yet.
const u8* shown_value(const Frame& frame, const Plane& plane, i64 index, const WriteRecord& record, const u8* after,
                      bool is_before) {
    const Region& region = frame.buffer(plane.buffer);
    const BlockState::Element* stepped =
        frame.is_stepping() ? frame.detail->block.find(frame.region_of(plane.buffer), index) : nullptr;
    if (!is_before && stepped != nullptr && stepped->writer) return stepped->data.data();
    if (!is_before && frame.has_run(writer_of(record))) return after;
    return region.contents ? region.contents->data() + index * region.shape.element_bytes() : nullptr;
}

size_t letters_of_label(const Frame& frame, const Shape& shape, size_t value_letters) {
    const auto digits = [](u64 count) { return std::to_string(std::max<u64>(count, 1) - 1).size(); };
    const Dim3 block = frame.launch().block;
    switch (frame.options.cells) {
    case CellLabel::value: return value_letters;
    case CellLabel::thread: return digits(block.x) + 1 + digits(block.y);
    case CellLabel::position: return digits(shape.columns) + 1 + digits(shape.rows());
    case CellLabel::index: return digits(shape.count);
    }
    return value_letters;
}

/// Red, green and blue stand one above the other.
void draw_value(const Rect& cell, const Shape& shape, const u8* value, ImU32 ink) {
    Rect rest = cell.inset(0, shape.channels == 1 ? 0 : cell.height() * 0.04F);
    const u32 channels = std::min(shape.channels, 3U);
    const float height = rest.height_of_each(channels);
    for (u32 channel = 0; channel < channels; ++channel)
        cell_text(rest.cut_top(height).inset(0, channels == 1 ? 0 : -height * desk_or_hall(0.2F, 0)),
                  std::to_string(value[channel]), ink, 3);
}

bool is_whole(const Plane& plane, const Rect& cell) {
    return plane.rect.inset(-1.5F).encloses(cell);
}

void label_pixels(const Frame& frame, const Plane& plane, bool is_before) {
    const Region& region = frame.buffer(plane.buffer);
    const Shape& shape = region.shape;
    const CellLabel label = frame.options.cells;
    const auto [left, right] = plane.visible(0, plane.grid.columns);
    const auto [top, bottom] = plane.visible(1, plane.grid.rows);
    for (i64 y = top; y < bottom && left < right; ++y) {
        const i64 start = y * plane.grid.columns + left;
        const auto values = frame.textures().values(plane.buffer, start, right - left);
        const auto records = frame.textures().writes(plane.buffer, start, right - left);
        for (i64 x = left; x < right; ++x) {
            const Rect cell = plane.cell(x, y);
            if (!is_whole(plane, cell)) continue;
            const i64 index = start + x - left;
            const std::optional<ThreadId> writer = writer_of(records[x - left]);
            const u8* value = shown_value(frame, plane, index, records[x - left],
                                          &values[(x - left) * shape.element_bytes()], is_before);

            const bool is_tinted = frame.tint_image && !is_before && frame.has_run(writer);
            const bool is_dotted = !writer && !is_before && frame.has_holes(plane.buffer);
            const bool is_bright =
                is_tinted || (!is_dotted && value != nullptr && value[shape.channels == 1 ? 0 : 1] > 135);
            const ImU32 ink = is_bright ? colour::ink : colour::white;
            if (label != CellLabel::value) {
                cell_text(cell.inset(px(1), 0), cell_label(frame, label, x, y, plane.grid.columns, writer), ink,
                          letters_of_label(frame, shape, 3));
            } else if (value != nullptr) {
                draw_value(cell.inset(px(1), 0), shape, value, ink);
            }
            if (transcript::is_on()) transcript::add_control(fmt::format("{}[{}]", region.name, index), cell);
        }
    }
}

/// Threads beyond the edges have a threadIdx and an x and y, but no index or value.
void label_overhang(const Frame& frame, const Plane& plane) {
    const CellLabel label = frame.options.cells;
    if (!has_positions(frame, plane.buffer) || (label != CellLabel::thread && label != CellLabel::position)) return;
    const ThreadMapShape& map = frame.bound().thread_map;
    const auto [left, right] = plane.visible(0, map.width);
    const auto [top, bottom] = plane.visible(1, map.height);
    for (i64 y = top; y < bottom; ++y) {
        const i64 first = y < plane.grid.rows ? std::max(left, plane.grid.columns) : left;
        if (first >= right) continue;
        const auto records = frame.textures().threads(y * map.width + first, right - first);
        for (i64 x = first; x < right; ++x) {
            const ThreadRecord& record = records[x - first];
            if ((record.state & thread_ran) == 0 || !frame.has_run(record.label) || !is_whole(plane, plane.cell(x, y)))
                continue;
            const bool is_idle = (record.state & (thread_worked | thread_strayed)) == 0;
            cell_text(plane.cell(x, y).inset(px(1), 0),
                      cell_label(frame, label, x, y, plane.grid.columns, record.label),
                      is_idle ? dimmed(frame.thread_colour(record.label), 0.85F) : colour::ink,
                      letters_of_label(frame, frame.buffer(plane.buffer).shape, 3));
        }
    }
}

/// The shader shows whole blocks. What the stepping block has written so far is drawn over them.
void draw_progress(const Frame& frame, const Plane& plane) {
    for (const auto& [key, element] : frame.detail->block.elements) {
        if (key.first != frame.region_of(plane.buffer) || !element.writer) continue;
        fill(plane.grid.cell(key.second), pixel_colour(frame.buffer(plane.buffer).shape, element.data.data()));
    }
}

}  // namespace

ImU32 pixel_colour(const Shape& shape, const u8* value) {
    return shape.channels == 1 ? IM_COL32(value[0], value[0], value[0], 255)
                               : IM_COL32(value[0], value[1], value[2], 255);
}

float width_for_label(const Frame& frame, const Shape& shape, size_t value_letters) {
    const bool is_pair = frame.options.cells == CellLabel::thread || frame.options.cells == CellLabel::position;
    const float width = width_for_letters(letters_of_label(frame, shape, value_letters)) - px(is_pair ? 7 : 0);
    return std::max(width + px(desk_or_hall(-4, 4)), px(36));
}

void draw_pixels(const Frame& frame, const Plane& plane, bool is_before) {
    const float block_size = plane.scale() * std::sqrt(static_cast<float>(frame.launch().block.count()));
    paint(frame, plane.rect, plane.grid.origin,
          render::ImagePaint{.common = {.buffer = plane.buffer},
                             .scale = plane.scale(),
                             .before = is_before,
                             .tint = frame.tint_image && !is_before,
                             .outline_strength = std::clamp((block_size - 3) / 60, 0.0F, 0.6F)});
    if (frame.is_stepping() && !is_before) draw_progress(frame, plane);
    draw_pixel_labels(frame, plane, is_before);
}

void draw_pixel_labels(const Frame& frame, const Plane& plane, bool is_before) {
    if (plane.scale() < px(render::least_close_pixel)) return;
    label_pixels(frame, plane, is_before);
    label_overhang(frame, plane);
}

}  // namespace warplens::ui
