#pragma once

#include <cmath>

#include "ui/views/view.h"

/// What images and matrices have in common: rulers, the strip of memory, and a magnified inset.
namespace warplens::ui {

/// A two-dimensional buffer on screen.
struct Plane {
    Rect rect;  ///< The part of the screen that shows it.
    Grid grid;  ///< All of its cells, seen or not.
    size_t buffer = 0;

    [[nodiscard]] float scale() const { return grid.pitch.x; }
    /// Also outside the buffer, where threads hang over its edges.
    [[nodiscard]] Rect cell(i64 x, i64 y) const { return Rect::at(grid.origin + to_vec(x, y) * scale(), grid.pitch); }
    [[nodiscard]] std::array<i64, 2> cell_at(ImVec2 point) const {
        const ImVec2 place = (point - grid.origin) / scale();
        return {static_cast<i64>(std::floor(place.x)), static_cast<i64>(std::floor(place.y))};
    }
    /// Along one axis, the first cell on screen and the one past the last, of `count` in all.
    [[nodiscard]] std::pair<i64, i64> visible(size_t axis, i64 count) const {
        return {std::max<i64>(cell_at(rect.min + ImVec2(1, 1))[axis], 0),
                std::min(cell_at(rect.max - ImVec2(1, 1))[axis] + 1, count)};
    }
};

/// Whether the thread map says which thread stands at each of the buffer's cells, and beyond its edges.
inline bool has_positions(const Frame& frame, size_t buffer) {
    const ThreadMapShape& map = frame.bound().thread_map;
    return map.by_position && !frame.asks() && frame.buffer(buffer).shape.columns == main_shape(frame.result).columns &&
           frame.buffer(buffer).shape.count == main_shape(frame.result).count && shows_writers(frame, buffer);
}

/// The room that the rulers need to the left of a plane and above it.
ImVec2 ruler_margins(const Frame& frame, const Shape& shape);
/// x and y along the edges, and outside them whichever blockIdx changes there. `cells` is how far they reach.
void draw_rulers(const Frame& frame, const Plane& plane, std::array<i64, 2> cells);

constexpr float memory_strip_height = 78;
/// The plane's rows end to end: all of them, or those around the chosen element.
/// Returns a sentence about the focused block.
Message draw_memory_strip(const Frame& frame, const Plane& plane, Rect rect, bool hovered);

/// While the plane's cells are too small to read, magnifies a fault, or else the chosen cell, in a corner.
/// It lies over `host`, which may be another plane. `draw` fills the magnified plane, whose cells are `cell_size` wide.
void draw_inset(const Frame& frame, const Plane& plane, const Plane& host, float cell_size,
                const std::function<void(const Plane&)>& draw);

/// A plane of pixels, with their labels and the threads that hang over the edges. The image is as it was before the
/// launch if `is_before`.
void draw_pixels(const Frame& frame, const Plane& plane, bool is_before);
/// Only the labels, where the pixels are large enough for them.
void draw_pixel_labels(const Frame& frame, const Plane& plane, bool is_before);
/// Of a grey or a colour image.
ImU32 pixel_colour(const Shape& shape, const u8* value);
/// How wide a pixel must be for the label that is chosen.
float width_for_label(const Frame& frame, const Shape& shape, size_t value_letters);

}  // namespace warplens::ui
