#include "ui/widgets/draw.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

ImVec2 rounded(ImVec2 point) {
    return {std::round(point.x), std::round(point.y)};
}

constexpr float letter_advance = 0.6F;  ///< In ems.

float height_of(const Style& style) {
    return std::max(1.0F, line_height(style.face, px(style.size)));
}

ImVec2 measure(std::string_view text, const Style& style, float wrap_width) {
    return font_of(style.face)
        ->CalcTextSizeA(height_of(style), FLT_MAX, wrap_width, text.data(), text.data() + text.size());
}

/// ImGui would also break a line after any comma or full stop, as in 1,024 and threadIdx.x.
std::string broken_at_spaces(std::string text, const Style& style, float width) {
    size_t line_start = 0;
    for (size_t space = text.find_first_of(" \n"); space != std::string::npos;) {
        const size_t next = text.find_first_of(" \n", space + 1);
        if (measure(std::string_view(text).substr(line_start, next - line_start), style, 0).x > width - 1)
            text[space] = '\n';
        if (text[space] == '\n') line_start = space + 1;
        space = next;
    }
    return text;
}

ImVec2 size_of_words(const std::string& text, const Style& style, float wrap_width = 0) {
    if (text.empty()) return {0, height_of(style)};
    return wrap_width > 0 ? measure(broken_at_spaces(text, style, wrap_width), style, wrap_width)
                          : measure(text, style, 0);
}

void put(const Rect& place, const std::string& text, const Style& style, float wrap_width) {
    if (text.empty()) return;
    const std::string lines = wrap_width > 0 ? broken_at_spaces(text, style, wrap_width) : text;
    draw_list().AddText(font_of(style.face), height_of(style), rounded(place.min), legible(style.colour), lines.data(),
                        lines.data() + lines.size(), wrap_width);
    transcript::add_text(place, text, style);
}

void hatch(const Rect& rect, ImU32 colour, float slope) {
    const Clip clip(rect.inset(1));
    const float step = px(11);
    for (int stripe = 0; static_cast<float>(stripe) * step < rect.width() + rect.height(); ++stripe) {
        const float x = rect.min.x + static_cast<float>(stripe) * step;
        line({x, slope > 0 ? rect.min.y : rect.max.y}, {x - rect.height(), slope > 0 ? rect.max.y : rect.min.y}, colour,
             2);
    }
}

void stipple(const Rect& rect, ImU32 colour) {
    const float step = px(7);
    const ImVec2 count(std::floor(rect.width() / step), std::floor(rect.height() / step));
    const ImVec2 start = rect.centre() - (count - ImVec2(1, 1)) * step / 2;
    for (int row = 0; row < static_cast<int>(count.y); ++row) {
        for (int column = 0; column < static_cast<int>(count.x); ++column) {
            draw_list().AddCircleFilled(start + to_vec(column, row) * step, px(1.4F), colour, 6);
        }
    }
}

ImU32 ground_of(Look look, ImU32 owner) {
    switch (look) {
    case Look::solid:
    case Look::rewritten: return owner;
    case Look::dim: return dimmed(owner, 0.3F);
    case Look::idle: return dimmed(owner, 0.13F);
    case Look::empty: return colour::empty;
    case Look::missed: return dimmed(colour::fault, 0.16F);
    case Look::stray:
    case Look::wrong: return colour::fault;
    }
    return owner;
}

}  // namespace

ImVec2 text_size(const Message& text, const Style& style, float wrap_width) {
    return size_of_words(text.str(), style, wrap_width);
}

Rect text(ImVec2 anchor, const Message& text, const Style& style, Align align) {
    const std::string words = text;
    const ImVec2 size = size_of_words(words, style);
    const Rect place = Rect::at(anchor - ImVec2(size.x * static_cast<float>(align) / 2, size.y / 2), size);
    put(place, words, style, 0);
    return place;
}

void upward_text(ImVec2 anchor, const Message& words, const Style& style) {
    const std::string letters = words;
    const ImVec2 size = size_of_words(letters, style);
    const ImVec2 start = rounded(anchor + ImVec2(-size.y, size.x) / 2);
    // It is written level, where nothing clips it, and its vertices are then turned.
    ImDrawList& list = draw_list();
    const int first = list.VtxBuffer.Size;
    const ImVec2 level = rounded(list.GetClipRectMin());
    list.AddText(font_of(style.face), height_of(style), level, legible(style.colour), letters.c_str());
    for (ImDrawVert& vertex : std::span(list.VtxBuffer.begin() + first, list.VtxBuffer.end()))
        vertex.pos = start + ImVec2(vertex.pos.y - level.y, level.x - vertex.pos.x);
    transcript::add_text(Rect::at(start - ImVec2(0, size.x), {size.y, size.x}), letters, style);
}

Rect fitted_text(ImVec2 anchor, const Message& words, const Style& style, float width, Align align) {
    const Message worded = words.str();  // Once, and not for each measuring.
    return text(anchor, worded, fitted(style, worded, width), align);
}

void text_in(const Rect& rect, const Message& words, const Style& style) {
    fitted_text(rect.left(), words, style, rect.width());
}

void take_left(Rect& row, const Message& words, const Style& style, float gap) {
    row.cut_left(text(row.left(), words, style).width() + px(gap));
}

void take_right(Rect& row, const Message& words, const Style& style, float gap) {
    row.cut_right(text(row.right(), words, style, Align::right).width() + px(gap));
}

float paragraph(ImVec2 corner, float width, const Message& text, const Style& style) {
    const std::string words = text;
    const ImVec2 size = size_of_words(words, style, std::max(width, 1.0F));
    put(Rect::at(corner, size), words, style, std::max(width, 1.0F));
    return size.y;
}

void sentence(const Rect& rect, const Message& words, Style style) {
    if (text_size(words, {style.size * 0.8F}).x <= rect.width()) {
        text_in(rect, words, style);
        return;
    }
    while (style.size > 11 && text_size(words, style, rect.width()).y > rect.height()) style.size -= 1;
    const Clip clip(rect);
    paragraph(rect.min, rect.width(), words, style);
}

Style fitted(Style style, const Message& text, float width) {
    constexpr float smallest = 6;
    const std::string words = text;
    while (style.size > smallest && size_of_words(words, style).x > width) style.size -= 0.5F;
    return style;
}

void fill(const Rect& rect, ImU32 colour, float rounding) {
    draw_list().AddRectFilled(rect.min, rect.max, colour, px(rounding));
}

void outline(const Rect& rect, ImU32 colour, float thickness, float rounding) {
    draw_list().AddRect(rounded(rect.min), rounded(rect.max), colour, px(rounding), 0, std::max(1.0F, px(thickness)));
}

void line(ImVec2 from, ImVec2 to, ImU32 colour, float thickness) {
    draw_list().AddLine(from, to, colour, std::max(1.0F, px(thickness)));
}

void arrow(ImVec2 from, ImVec2 to, ImU32 colour, float thickness) {
    const ImVec2 along = to - from;
    const ImVec2 head = along * (px(2.5F + 3 * thickness) / std::max(std::hypot(along.x, along.y), 1.0F));
    const ImVec2 wing(-head.y / 2, head.x / 2);
    line(from, to - head / 2, colour, thickness);
    draw_list().AddTriangleFilled(to, to - head + wing, to - head - wing, colour);
}

void time_bar(const Rect& rect, ImU32 colour, bool is_estimate) {
    fill(rect, is_estimate ? dimmed(colour, 0.3F) : colour, 4);
    if (!is_estimate) return;
    hatch(rect, colour, 1);
    outline(rect, colour);
}

void dashed_outline(const Rect& rect, ImU32 colour) {
    const std::array<ImVec2, 5> corners{rounded(rect.min), rounded({rect.max.x, rect.min.y}), rounded(rect.max),
                                        rounded({rect.min.x, rect.max.y}), rounded(rect.min)};
    for (size_t side = 0; side < 4; ++side) {
        const ImVec2 along = corners[side + 1] - corners[side];
        const float dashes = std::max(1.0F, std::round((std::fabs(along.x) + std::fabs(along.y)) / px(9)));
        for (int dash = 0; dash < static_cast<int>(dashes); ++dash) {
            const auto at = static_cast<float>(dash);
            line(corners[side] + along * ((at + 0.22F) / dashes), corners[side] + along * ((at + 0.78F) / dashes),
                 colour, 1);
        }
    }
}

void draw_cell(const Rect& rect, Look look, ImU32 owner) {
    fill(rect, ground_of(look, owner), rect.width() < px(8) ? 0 : 4);
    if (look == Look::idle) outline(rect, dimmed(owner, 0.53F));
    if (look == Look::rewritten) hatch(rect, IM_COL32(255, 255, 255, 150), 1);
    if (look == Look::wrong) hatch(rect, colour::ink, -1);
    if (look == Look::missed) stipple(rect, dimmed(colour::fault, 0.72F));
    if (look == Look::stray) {
        for (const float slope : {1.0F, -1.0F}) hatch(rect, dimmed(colour::fault, 0.68F), slope);
    }
}

ImU32 ink_on(Look look) {
    return look == Look::solid || look == Look::rewritten || look == Look::stray ? colour::ink : colour::text;
}

float width_for_letters(size_t letters) {
    constexpr float gap_between_cells = 2.5F;
    const float row = letter_advance * static_cast<float>(std::max<size_t>(letters, 2));
    return px(is_presenting() ? presented_size * row + gap_between_cells : 15 * row + 10);
}

void cell_text(const Rect& cell, std::string_view value, ImU32 ink, size_t widest) {
    constexpr float least_pixels = 6.5F;
    // A pair such as "3,1" takes the text face, whose comma is half as wide.
    const bool is_pair = value.find(',') != std::string_view::npos;
    const float letters = static_cast<float>(std::max({value.size(), widest, size_t{2}})) - (is_pair ? 0.7F : 0);
    const float ems = letter_advance * letters;
    float pixels =
        std::min({(cell.width() * 0.9F - px(2)) / ems, cell.height() * 0.6F, px(cell.width() > px(48) ? 20 : 17)});
    if (is_presenting()) {
        // For a hall the letters may fill their cell to its edges, but never shrink.
        pixels = std::max(pixels, px(presented_size));
        if (pixels * ems > cell.width() + px(1) || pixels > cell.height() + px(1)) return;
    }
    if (pixels >= least_pixels)
        text(cell.centre(), value, {pixels / px(1), ink, is_pair ? Face::regular : Face::mono}, Align::centre);
}

}  // namespace warplens::ui
