#pragma once

#define IMGUI_DEFINE_MATH_OPERATORS
#include <imgui.h>

#include <string_view>

#include "render/palette.h"

/// Sizes are given for a 1920x1080 window, and scale with the real one.
namespace warplens::ui {

constexpr ImU32 rgb(u32 hex) {
    return IM_COL32((hex >> 16) & 0xFFU, (hex >> 8) & 0xFFU, hex & 0xFFU, 255);
}

namespace colour {
constexpr ImU32 window = rgb(0x13151A);
constexpr ImU32 panel = rgb(palette::panel);
constexpr ImU32 well = rgb(0x14161B);
constexpr ImU32 empty = rgb(palette::empty);
constexpr ImU32 line = rgb(0x39404E);
constexpr ImU32 text = rgb(0xE9ECF1);
constexpr ImU32 muted = rgb(0x9DA5B6);
constexpr ImU32 faint = rgb(0x6E7688);
constexpr ImU32 ink = rgb(0x12151A);  ///< Text on a bright cell.
constexpr ImU32 accent = rgb(palette::owners[0]);
constexpr ImU32 amber = rgb(palette::owners[1]);
constexpr ImU32 good = rgb(palette::owners[2]);
constexpr ImU32 pink = rgb(palette::owners[3]);
constexpr ImU32 violet = rgb(0xA9AEF7);
constexpr ImU32 fault = rgb(palette::fault);
}  // namespace colour

/// `share` of the way from the panel's colour to `to`.
ImU32 dimmed(ImU32 to, float share);

enum class Face : u8 { regular, strong, mono };

/// Loads the fonts. Throws SystemError when one is missing.
void load_theme();
/// Adds the Korean font, which is large, the first time that a text needs it. Call between frames.
void load_fonts_for(std::string_view text);
/// Call before each frame.
void scale_theme(ImVec2 window_size);

float px(float size);
inline ImVec2 px(float x, float y) {
    return {px(x), px(y)};
}
ImFont* font_of(Face face);
/// ImGui measures a font by its line, and designs measure it by its em.
float line_height(Face face, float em_pixels);

}  // namespace warplens::ui
