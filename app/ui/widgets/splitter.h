#pragma once

#include "formats/preferences.h"
#include "ui/widgets/widgets.h"

namespace warplens::ui {

enum class Side : u8 { left, right, bottom };

/// A panel's width or height, in pixels of the screen.
struct PanelLimits {
    float usual = 0;  ///< Until the learner drags it.
    float least = 0;
    float most = 0;
};

/// Cuts a panel off one side of `area`, and after it a gap. Dragging the gap resizes the panel, and its button folds
/// it. Absent while it is folded.
std::optional<Rect> split_off(const std::string& id, Rect& area, Side side, PanelSize& size, const PanelLimits& limits);

}  // namespace warplens::ui
