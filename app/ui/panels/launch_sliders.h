#pragma once

#include "ui/workspace.h"

/// The sliders that the launch panel and the presenting bar have in common.
namespace warplens::ui {

/// Where a slider's two parts stand.
struct SliderPlace {
    Rect track;
    Rect box;  ///< For typing its value.
};

constexpr std::string_view axis_letters = "xyz";

/// How many of x, y and z have sliders.
size_t slider_axes(const Document& document, const DocumentResult* shown);
/// For one axis of the grid or the block, whose whole size is `size`.
void axis_slider(Workspace& workspace, const SliderPlace& place, bool is_grid, Dim3& size, size_t axis);
void number_slider(Workspace& workspace, const SliderPlace& place, const LessonNumber& number);
/// For a number whose values have names.
void number_choice(Workspace& workspace, const Rect& rect, const LessonNumber& number);

/// Where a step or a lesson shows only some.
void all_sliders_button(Workspace& workspace, const Rect& rect);

/// The text of a launch. Under a question its bytes of shared memory are covered, since they count a tile's cells.
std::string launch_text(const Document& document, const LaunchConfig& launch, std::string call);

}  // namespace warplens::ui
