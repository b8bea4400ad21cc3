#pragma once

#include <cmath>

#include "ui/widgets/theme.h"

/// Shapes and text at given places in the current ImGui window.
namespace warplens::ui {

/// From counts or indices.
ImVec2 to_vec(std::integral auto x, std::integral auto y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

inline ImVec2 rounded(ImVec2 point) {
    return {std::round(point.x), std::round(point.y)};
}

struct Rect {
    ImVec2 min;
    ImVec2 max;

    static Rect at(ImVec2 corner, ImVec2 size) { return {corner, corner + size}; }
    [[nodiscard]] float width() const { return max.x - min.x; }
    [[nodiscard]] float height() const { return max.y - min.y; }
    /// When it is divided into `count` equal parts.
    [[nodiscard]] float width_of_each(std::integral auto count) const { return width() / static_cast<float>(count); }
    [[nodiscard]] float height_of_each(std::integral auto count) const { return height() / static_cast<float>(count); }
    [[nodiscard]] ImVec2 size() const { return max - min; }
    [[nodiscard]] ImVec2 centre() const { return (min + max) / 2; }
    [[nodiscard]] ImVec2 top() const { return {centre().x, min.y}; }
    [[nodiscard]] ImVec2 bottom() const { return {centre().x, max.y}; }
    [[nodiscard]] ImVec2 left() const { return {min.x, centre().y}; }
    [[nodiscard]] ImVec2 right() const { return {max.x, centre().y}; }
    [[nodiscard]] Rect inset(float x, float y) const { return {min + ImVec2(x, y), max - ImVec2(x, y)}; }
    [[nodiscard]] Rect inset(float all) const { return inset(all, all); }
    [[nodiscard]] bool contains(ImVec2 point) const {
        return point.x >= min.x && point.x < max.x && point.y >= min.y && point.y < max.y;
    }
    [[nodiscard]] bool encloses(const Rect& other) const { return contains(other.min) && contains(other.max); }
    [[nodiscard]] bool has_pointer() const { return contains(ImGui::GetMousePos()); }
    [[nodiscard]] bool is_visible() const { return ImGui::IsRectVisible(min, max); }

    /// Each removes a strip from one side, and then a gap, and returns the strip.
    Rect cut_left(float size, float gap = 0) {
        const float edge = min.x + size;
        min.x = edge + gap;
        return {{edge - size, min.y}, {edge, max.y}};
    }
    Rect cut_right(float size, float gap = 0) {
        const float edge = max.x - size;
        max.x = edge - gap;
        return {{edge, min.y}, {edge + size, max.y}};
    }
    Rect cut_top(float size, float gap = 0) {
        const float edge = min.y + size;
        min.y = edge + gap;
        return {{min.x, edge - size}, {max.x, edge}};
    }
    Rect cut_bottom(float size, float gap = 0) {
        const float edge = max.y - size;
        max.y = edge - gap;
        return {{min.x, edge}, {max.x, edge + size}};
    }
};

inline ImDrawList& draw_list() {
    return *ImGui::GetWindowDrawList();
}

/// The colour with an opacity from 0 to 255.
constexpr ImU32 translucent(ImU32 colour, u8 opacity) {
    return (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, opacity);
}

enum class Align : u8 { left, centre, right };

// These are in lettering.cpp.

ImVec2 text_size(const Message& text, const Style& style, float wrap_width = 0);
/// One line, centred vertically on `anchor`. Returns where it went.
Rect text(ImVec2 anchor, const Message& text, const Style& style, Align align = Align::left);
/// One line that reads upward, centred on `anchor`.
void upward_text(ImVec2 anchor, const Message& words, const Style& style);
/// As `text`, in smaller type if it would be wider than `width`, or than `rect`.
Rect fitted_text(ImVec2 anchor, const Message& words, const Style& style, float width, Align align = Align::left);
void text_in(const Rect& rect, const Message& words, const Style& style);
/// Each writes at one end of `row`, and cuts that much off it, with `gap` more before scaling.
void take_left(Rect& row, const Message& words, const Style& style, float gap);
void take_right(Rect& row, const Message& words, const Style& style, float gap);
/// Wrapped text from a top left corner. Returns its height.
float paragraph(ImVec2 corner, float width, const Message& text, const Style& style);
/// One line if that leaves it large enough, and otherwise wrapped in smaller type.
void sentence(const Rect& rect, const Message& words, Style style);
/// The style, made smaller if the text would be wider than `width`.
Style fitted(Style style, const Message& text, float width);

void fill(const Rect& rect, ImU32 colour, float rounding = 0);
void outline(const Rect& rect, ImU32 colour, float thickness = 1, float rounding = 4);
/// A measured time is solid, and an estimate hatched.
void time_bar(const Rect& rect, ImU32 colour, bool is_estimate);
void dashed_outline(const Rect& rect, ImU32 colour);
void line(ImVec2 from, ImVec2 to, ImU32 colour, float thickness = 1.5F);
void arrow(ImVec2 from, ImVec2 to, ImU32 colour, float thickness);

/// The looks that the shaders give cells, for legends and for cells that are drawn from a trace.
enum class Look : u8 { solid, dim, idle, empty, rewritten, missed, stray, wrong, nan, infinity };
void draw_cell(const Rect& rect, Look look, ImU32 owner = colour::accent);
/// Gives a cell that holds "nan" or "inf" the look of that. Returns whether it did.
bool mark_non_finite(const Rect& cell, std::string_view value);
/// The colour in which text shows well on a cell.
ImU32 ink_on(Look look);
/// How wide a cell must be for `cell_text` to show so many letters at a comfortable size.
float width_for_letters(size_t letters);
/// A fraction with fewer digits, down to two, where all of them would be too small to read.
std::string rounded_to_fit(std::string number, float width);

/// A number in the middle of a cell, as large as fits; left out when that would be unreadable. A NaN or an
/// infinity gets its own look under it, in whichever view it stands.
void cell_text(const Rect& cell, std::string_view value, ImU32 ink, size_t widest = 0);

/// Clips drawing to a rectangle while it lives.
class Clip {
public:
    explicit Clip(const Rect& rect) { ImGui::PushClipRect(rect.min, rect.max, true); }
    ~Clip() { ImGui::PopClipRect(); }
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;
};

}  // namespace warplens::ui
