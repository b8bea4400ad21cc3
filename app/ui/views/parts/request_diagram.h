#pragma once

#include "analysis/trace/warp_activity.h"
#include "ui/views/parts/frame.h"

namespace warplens::ui {

/// One warp's lanes, over the sectors or the banks that they reach. The request is one of the frame's replayed block.
void draw_request(const Frame& frame, const Request& access, Rect rect);

}  // namespace warplens::ui
