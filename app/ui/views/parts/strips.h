#pragma once

#include "ui/views/view.h"

/// Threads over the flat arrays that they touch: what the whole array and the closest of the levels have in common.
namespace warplens::ui {

/// The threads, or one buffer.
struct Strip {
    std::optional<size_t> buffer;  ///< Absent for the threads.
    i64 end = 0;                   ///< One past its last cell, stray accesses included.
    float headroom = 0;            ///< Extra space above it, for arcs.
    float footroom = 0;            ///< Space under it that its labels take.
    Grid grid;
};

/// The threads, the inputs, and last the output. They have no places yet.
std::vector<Strip> strips_of(const Frame& frame);

/// Under the threads, their position variable as the run left it in the thread map.
void draw_positions(const Frame& frame, const Strip& threads);
/// Dashed cells where the array has ended, up to the index `end`. Returns where they are, if there are any.
std::optional<Rect> draw_past_the_end(const Strip& strip, i64 end);
/// The room that `draw_expected` needs: none unless the main buffer has wrong elements.
float expected_height(const Frame& frame);

/// Under the output's row, from `top`, what the reference has there.
void draw_expected(const Frame& frame, const Strip& output, float top);

/// The focused thread's line down through the strips. Between two inputs the lesson's operator stands instead.
void draw_links(const Frame& frame, const std::vector<Strip>& strips);

/// By the focused thread, so far.
std::vector<i64> elements_written(const Frame& frame, size_t buffer);
/// The legend, and a caption that says which elements are the focused thread's.
Footer strips_footer(const Frame& frame);

}  // namespace warplens::ui
