#include "ui/widgets/draw.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace warplens::ui {
namespace {

constexpr float letter_advance = 0.6F;  ///< In ems.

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
    case Look::nan: return rgb(palette::not_a_number);
    case Look::infinity: return rgb(palette::infinity);
    }
    return owner;
}

}  // namespace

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
    if (look == Look::nan || look == Look::infinity) {
        // The middle is left to the text.
        for (const Rect& edge :
             {Rect(rect).cut_top(rect.height() * 0.3F), Rect(rect).cut_bottom(rect.height() * 0.3F)}) {
            if (look == Look::nan) stipple(edge, colour::ink);
            if (look == Look::infinity) line(edge.left(), edge.right(), colour::faint, 2);
        }
    }
    if (look == Look::missed) stipple(rect, dimmed(colour::fault, 0.72F));
    if (look == Look::stray) {
        for (const float slope : {1.0F, -1.0F}) hatch(rect, dimmed(colour::fault, 0.68F), slope);
    }
}

bool mark_non_finite(const Rect& cell, std::string_view value) {
    if (value != "nan" && value != "inf" && value != "-inf") return false;
    draw_cell(cell, value == "nan" ? Look::nan : Look::infinity);
    return true;
}

ImU32 ink_on(Look look) {
    return look == Look::solid || look == Look::rewritten || look == Look::stray ? colour::ink : colour::text;
}

float width_for_letters(size_t letters) {
    constexpr float gap_between_cells = 2.5F;
    const float row = letter_advance * static_cast<float>(std::max<size_t>(letters, 2));
    return px(is_presenting() ? presented_size * row + gap_between_cells : 15 * row + 10);
}

std::string rounded_to_fit(std::string number, float width) {
    double value = 0;
    if (number.find('.') == std::string::npos ||
        std::from_chars(number.data(), number.data() + number.size(), value).ec != std::errc())
        return number;
    for (int digits = 5; digits >= 2 && width_for_letters(number.size()) > width; --digits) {
        const std::string shorter = fmt::format("{:.{}g}", value, digits);
        if (shorter.size() < number.size()) number = shorter;
    }
    return number;
}

void cell_text(const Rect& cell, std::string_view value, ImU32 ink, size_t widest) {
    constexpr float least_pixels = 6.5F;
    if (mark_non_finite(cell, value)) ink = colour::ink;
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
