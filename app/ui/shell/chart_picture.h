#pragma once

#include "program/runtime/program_trace.h"

namespace warplens::ui {

struct ChartPicture {
    Image image;
    bool is_whole = true;
};

/// A program's calls against its arrays, for a page. With many calls it is wider than `usual_width`. It needs a Window.
ChartPicture draw_chart_picture(const ProgramTrace& trace, u32 usual_width);

}  // namespace warplens::ui
