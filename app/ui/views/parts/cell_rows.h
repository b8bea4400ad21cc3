#pragma once

#include "analysis/trace/warp_activity.h"
#include "ui/views/parts/frame.h"

namespace warplens::ui {

constexpr float least_pitch_for_text = 13;  ///< In pixels of the screen.

/// Where the cells of a long array stand on screen: `rows` rows of `columns`, from index `first` at `origin`.
struct Grid {
    ImVec2 origin;
    ImVec2 pitch;
    i64 columns = 1;
    i64 rows = 1;
    i64 first = 0;

    /// A two-dimensional buffer, in squares of `scale` pixels.
    static Grid of(const Shape& shape, ImVec2 origin, float scale) {
        return {origin, {scale, scale}, static_cast<i64>(shape.columns), static_cast<i64>(shape.rows())};
    }

    [[nodiscard]] i64 count() const { return columns * rows; }
    [[nodiscard]] bool shows(i64 index) const { return index >= first && index < first + count(); }
    [[nodiscard]] Rect bounds() const { return Rect::at(origin, pitch * to_vec(columns, rows)); }
    /// Without the gap around it.
    [[nodiscard]] Rect cell(i64 index) const;
    [[nodiscard]] std::optional<i64> index_at(ImVec2 point) const;
    [[nodiscard]] std::optional<i64> index_at_pointer() const { return index_at(ImGui::GetMousePos()); }
    /// Whether there is room for text in the cells.
    [[nodiscard]] bool is_close() const { return pitch.x >= least_pitch_for_text && pitch.y >= least_pitch_for_text; }
};

struct CellStyle {
    bool dim_others = false;  ///< All but the focused thread's.
    CellLabel label = CellLabel::value;
    i64 slice_rows = 0;  ///< For a volume, whose y starts again in each slice.
};

/// What stands in a cell of a two-dimensional buffer in place of its value. `owner` is the thread that touched it.
std::string cell_label(const Frame& frame, CellLabel label, i64 x, i64 y, i64 columns, std::optional<ThreadId> owner);
/// The letters of the longest value among some of a buffer's elements.
size_t widest_value(const Frame& frame, size_t buffer, i64 first, i64 count);
/// Whether a buffer's cells show who wrote them, and not who read them.
bool shows_writers(const Frame& frame, size_t buffer);
/// Whether the owners' colours change too often along a row of these cells to be told apart.
bool is_too_fine(const Frame& frame, const Grid& grid);

/// A buffer's elements: colours from the shaders, then values, the stepping block's progress, and selection.
void buffer_cells(const Frame& frame, const Grid& grid, size_t buffer, bool hovered, const CellStyle& style = {});
void thread_cells(const Frame& frame, const Grid& grid, bool hovered);

/// Outlines the focused element, and in a region its ties, or without those the cells that the focused thread touches.
void mark_accesses(const Frame& frame, const Grid& grid, u32 region);
void mark_cell(const Grid& grid, i64 index, ImU32 ink = colour::text);

/// Indices in a line under the cells, thinned out until they fit.
void index_labels(const Grid& grid, i64 begin, i64 end, float drop = 16);

/// A thread of the stepping block: bright when it took the last step, with a pause sign while it waits at a barrier.
void draw_stepping_thread(const Frame& frame, const Rect& cell, u32 rank);
/// Where each warp of the stepping block stands.
void warp_list(const Frame& frame, Panel& panel);
/// With its margins, before scaling. The warps of a larger block scroll.
float warp_list_height(const LaunchConfig& launch);
/// One warp's lanes, over the sectors or the banks that they reach. The request is one of the frame's replayed block.
void draw_request(const Frame& frame, const Request& access, Rect rect);
/// "4 sectors", "32 wavefronts".
Message cost_in_words(const Frame& frame, const Request& access);

}  // namespace warplens::ui
