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

Footer memories_view(Frame& frame, Rect rect);
Footer timeline_view(Frame& frame, Rect rect);
Footer sms_view(Frame& frame, Rect rect, const Gesture& gesture);
Footer warps_view(Frame& frame, Rect rect, const Gesture& gesture);
Footer requests_view(Frame& frame, Rect rect, const Gesture& gesture, size_t main);
Footer halo_view(Frame& frame, Rect rect, const Gesture& gesture, size_t output);
Footer bins_view(Frame& frame, Rect rect, const Gesture& gesture, size_t output);
Footer tree_view(Frame& frame, Rect rect, const Gesture& gesture, u32 tile);
Footer slices_view(Frame& frame, Rect rect, const Gesture& gesture, size_t buffer, i64 depth);
Footer camera_view(Frame& frame, const Rect& rect, const Gesture& gesture, size_t buffer);

/// Entries for the faults that this launch has.
void add_fault_legend(const Frame& frame, std::vector<LegendEntry>& legend);

}  // namespace warplens::ui
