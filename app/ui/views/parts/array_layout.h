#pragma once

#include "ui/views/parts/strips.h"

namespace warplens::ui {

/// Whether the threads and every buffer can each be read as one row of that width.
bool fits_one_row(const Frame& frame, float width);

/// Places the strips in `rect`, after moving the camera as the gesture asks.
/// All wrap at the same width, so that equal indices stand in one column.
/// The camera's zoom is the number of columns, and its y the first row shown.
void lay_out_strips(const Frame& frame, Camera& camera, Rect rect, const Gesture& gesture, std::vector<Strip>& strips);

}  // namespace warplens::ui
