#pragma once

#include "ui/views/parts/frame.h"

namespace warplens::ui {

constexpr u32 most_warps_listed = 4;

/// Where each warp of the stepping block stands.
void warp_list(Frame& frame, Panel& panel);

}  // namespace warplens::ui
