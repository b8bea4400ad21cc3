#pragma once

#include "ui/widgets/draw.h"

namespace warplens::ui {

constexpr size_t tab_width = 4;

struct Span {
    std::string text;
    ImU32 colour = 0;
    bool is_hidden = false;  ///< Its text is then blank.
};

/// CUDA source as coloured spans, a list for each line, with tabs expanded. Each `hidden` piece becomes a gap.
std::vector<std::vector<Span>> highlight(std::string_view source, const std::vector<std::string>& hidden = {});

/// From `left`, which is at its middle height. Returns where the next one starts.
ImVec2 draw_span(ImVec2 left, const Span& span, float size, ImU32 ink);

}  // namespace warplens::ui
