#pragma once

#define IMGUI_DEFINE_MATH_OPERATORS
#include <imgui.h>
#include <filesystem>

#include "render/palette.h"

/// Sizes are given for a 1920x1080 window. They shrink with a smaller one, and a larger one shows more.
namespace warplens::ui {

constexpr ImVec2 desk_size{1920, 1080};
constexpr ImVec2 presenting_size{1280, 720};  ///< What presenting and exported pictures are designed for instead.

constexpr float presented_size = 18;  ///< No presented code or value is smaller.

constexpr ImU32 rgb(u32 hex) {
    return IM_COL32((hex >> 16) & 0xFFU, (hex >> 8) & 0xFFU, hex & 0xFFU, 255);
}

namespace colour {
// These follow the theme.
inline palette::Ground ground = palette::dark;
inline ImU32 window = 0;
inline ImU32 panel = 0;
inline ImU32 well = 0;
inline ImU32 empty = 0;
inline ImU32 line = 0;
inline ImU32 text = 0;
inline ImU32 muted = 0;
inline ImU32 faint = 0;

constexpr ImU32 white = rgb(0xFFFFFF);  ///< On a picture.
constexpr ImU32 ink = rgb(0x12151A);    ///< Text on a bright cell.
constexpr ImU32 accent = rgb(palette::owners[0]);
constexpr ImU32 amber = rgb(palette::owners[1]);
constexpr ImU32 good = rgb(palette::owners[2]);
constexpr ImU32 pink = rgb(palette::owners[3]);
constexpr ImU32 violet = rgb(0xA9AEF7);
constexpr ImU32 fault = rgb(palette::fault);
}  // namespace colour

/// `share` of the way from the panel's colour to `to`.
ImU32 dimmed(ImU32 to, float share);

/// One of the palette's colours that is easy to tell from `other`, also when both are dimmed.
ImU32 contrast_to(ImU32 other);
/// The palette is made for filling cells. On a light ground, text in its colours must be darker.
ImU32 legible(ImU32 ink);

enum class Face : u8 { regular, strong, mono };

struct Style {
    float size = 17;  ///< The em, before scaling.
    ImU32 colour = colour::text;
    Face face = Face::regular;
    bool marks_code = false;  ///< What stands between backticks is set as code.
};
// These follow the theme too.
inline Style heading{18, 0, Face::strong};
inline Style body{16, 0};
inline Style note{16, 0};
inline Style caption{15, 0};
inline Style mono(float size, ImU32 ink = colour::text) {
    return {size, ink, Face::mono};
}

/// For a lesson's own words.
inline Style prose(Style style) {
    style.marks_code = true;
    return style;
}

/// For a number in a picture: as `mono`, and large enough for a hall while presenting.
Style value_style(float size, ImU32 ink = colour::text);

void use_theme(bool light);

/// Loads the fonts. Throws SystemError when one is missing.
void load_theme();
/// Adds a variable font's letters to `font`, at a weight such as 400. Dear ImGui's own rasteriser can only draw such a
/// font at its thinnest, so these go through FreeType. `em_share` is the em as a share of the line's height.
void merge_variable_font(ImFont* font, const std::filesystem::path& file, int weight, float em_share);

/// Call before each frame.
void scale_theme(float wanted, bool presents);
/// For the panels that are laid out differently on a slide. A view asks Frame::is_terse instead.
bool is_presenting();
/// The size for a desk, or while presenting that for a hall.
float desk_or_hall(float desk, float hall);

float px(float size);
inline ImVec2 px(float x, float y) {
    return {px(x), px(y)};
}
ImFont* font_of(Face face);
/// ImGui measures a font by its line, and designs measure it by its em.
float line_height(Face face, float em_pixels);

}  // namespace warplens::ui
