#pragma once

#include "ui/views/parts/cell_rows.h"

namespace warplens::ui {

/// Outlines the frame's ties in one region.
void mark_ties(const Frame& frame, const Grid& grid, u32 region);
/// "Outlined: the 24 elements that c[9][6] comes from." The frame must have ties.
Message describe_ties(const Frame& frame);

}  // namespace warplens::ui
