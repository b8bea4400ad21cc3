#pragma once

#include "timing/sweep.h"
#include "ui/widgets/widgets.h"

namespace warplens::ui {

struct ChartContact {
    const SweepPoint* hovered = nullptr;
    bool clicked = false;
};

/// Draws the chart that suits the sweep. `pinned` is an earlier sweep of the same kind, or null; `marked` gets a ring.
ChartContact sweep_chart(const Sweep& sweep, const Sweep* pinned, const SweepPoint* marked, Rect rect);

}  // namespace warplens::ui
