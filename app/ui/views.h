#pragma once

#include "ui/frame.h"

/// The pictures. Each fills its rectangle, and returns what the strip under it should say.
namespace warplens::ui {

struct LegendEntry {
    Look look = Look::solid;
    std::string label;
    ImU32 colour = colour::accent;
};

struct Footer {
    std::vector<LegendEntry> legend;
    std::string caption;
};

/// What the pointer and the zoom buttons ask of a view in this frame.
struct Gesture {
    bool hovered = false;
    double zoom = 1;
    ImVec2 pivot;  ///< The point that zooming keeps still.
    ImVec2 drag;
};

Footer array_view(Frame& frame, const Rect& rect, const Gesture& gesture);
Footer image_view(Frame& frame, Rect rect, const Gesture& gesture, size_t buffer);
Footer matrix_view(Frame& frame, Rect rect, const Gesture& gesture, size_t main);
Footer tile_view(Frame& frame, Rect rect, const Gesture& gesture);

/// Entries for the faults that this launch has.
void add_fault_legend(const Frame& frame, std::vector<LegendEntry>& legend);

}  // namespace warplens::ui
