#pragma once

#include "ui/views/view.h"

namespace warplens::ui {

/// All buffers side by side, under one camera. With `marks_warp`, what the focused warp touches is filled in.
Footer draw_matrices(Frame& frame, Rect rect, const Gesture& gesture, Camera& camera, bool marks_warp);

}  // namespace warplens::ui
