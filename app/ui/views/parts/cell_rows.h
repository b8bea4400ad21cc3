#pragma once

#include "ui/views/parts/frame.h"

namespace warplens::ui {

/// Where the cells of a long array stand on screen: `rows` rows of `columns`, from index `first` at `origin`.
struct Grid {
    ImVec2 origin;
    ImVec2 pitch;
    i64 columns = 1;
    i64 rows = 1;
    i64 first = 0;

    [[nodiscard]] i64 count() const { return columns * rows; }
    [[nodiscard]] bool shows(i64 index) const { return index >= first && index < first + count(); }
    [[nodiscard]] Rect bounds() const {
        return Rect::at(origin, pitch * ImVec2(static_cast<float>(columns), static_cast<float>(rows)));
    }
    /// Without the gap around it.
    [[nodiscard]] Rect cell(i64 index) const;
    [[nodiscard]] std::optional<i64> index_at(ImVec2 point) const;
    /// Whether there is room for text in the cells.
    [[nodiscard]] bool is_close() const { return pitch.x >= 13 && pitch.y >= 13; }
};

/// A buffer's elements: colours from the shaders, then values, the stepping block's progress, and picking.
void buffer_cells(Frame& frame, const Grid& grid, size_t buffer, bool hovered, bool dim_others = false);
void thread_cells(Frame& frame, const Grid& grid, bool hovered);

/// Outlines the cells that the focused thread touches in a region, and the focused element.
void mark_accesses(const Frame& frame, const Grid& grid, u32 region);
void mark_cell(const Grid& grid, i64 index, ImU32 ink = colour::text);

/// Indices in a line under the cells, thinned out until they fit.
void index_labels(const Grid& grid, i64 begin, i64 end);

/// A thread of the stepping block: bright when it took the last step, with a pause sign while it waits at a barrier.
void draw_stepping_thread(const Frame& frame, const Rect& cell, u32 rank);

}  // namespace warplens::ui
