#pragma once

#include "ui/views/view.h"

namespace warplens::ui {

/// The threads, or one buffer. All strips wrap at the same width, so that equal indices stand in one column.
struct Strip {
    std::optional<size_t> buffer;  ///< Absent for the threads.
    i64 end = 0;                   ///< One past its last cell, stray accesses included.
    float headroom = 0;            ///< Extra space above it, for arcs.
    Grid grid;
};

/// Places the strips in `rect`, after moving the camera as the gesture asks.
/// The camera's zoom is the number of columns, and its y the first row shown.
void lay_out_strips(const Frame& frame, Camera& camera, Rect rect, const Gesture& gesture, std::vector<Strip>& strips);

}  // namespace warplens::ui
