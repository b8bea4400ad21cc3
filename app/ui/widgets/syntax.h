#pragma once

#include "ui/widgets/draw.h"

namespace warplens::ui {

struct Span {
    std::string text;
    ImU32 colour = 0;
};

/// CUDA source as coloured spans, a list for each line, with tabs expanded.
std::vector<std::vector<Span>> highlight(std::string_view source);

}  // namespace warplens::ui
