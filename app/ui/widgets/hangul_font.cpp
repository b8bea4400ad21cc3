#include "ui/widgets/theme.h"

// After theme.h, which configures ImGui.
#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_MULTIPLE_MASTERS_H
#include <imgui_internal.h>

#include <cmath>
#include <list>

namespace warplens::ui {
namespace {

struct Source {
    FT_Face face = nullptr;
    float em_share = 1;
};

/// Faces map their files, and stay open until the program ends.
Source& open_source(const std::filesystem::path& file, int weight, float em_share) {
    static FT_Library library = nullptr;
    static std::list<Source> sources;
    FT_Face face = nullptr;
    if ((library == nullptr && FT_Init_FreeType(&library) != 0) ||
        FT_New_Face(library, file.string().c_str(), 0, &face) != 0)
        throw SystemError(tr("the font {} cannot be read", file.string()));
    FT_Fixed position = FT_Fixed{weight} << 16;
    if (FT_HAS_MULTIPLE_MASTERS(face)) FT_Set_Var_Design_Coordinates(face, 1, &position);
    return sources.emplace_back(face, em_share);
}

const Source& source_of(const ImFontConfig* config) {
    return *static_cast<const Source*>(config->FontData);
}

/// FreeType measures in 64ths of a pixel of the framebuffer, and ImGui in the window's own units.
bool load_glyph(ImFontAtlas* atlas, ImFontConfig* config, ImFontBaked* baked, void* /*data*/, ImWchar letter,
                ImFontGlyph* glyph, float* advance_only) {
    const auto [face, em_share] = source_of(config);
    const float density = baked->RasterizerDensity;
    const FT_UInt index = FT_Get_Char_Index(face, letter);
    if (index == 0 || FT_Set_Char_Size(face, 0, std::lround(baked->Size * em_share * density * 64), 72, 72) != 0 ||
        FT_Load_Glyph(face, index, FT_LOAD_RENDER | FT_LOAD_NO_HINTING) != 0) {
        return false;
    }
    const FT_GlyphSlotRec& slot = *face->glyph;
    const float advance = std::round(static_cast<float>(slot.advance.x) / 64) / density;
    if (advance_only != nullptr) {
        *advance_only = advance;
        return true;
    }
    glyph->Codepoint = letter;
    glyph->AdvanceX = advance;
    const auto width = static_cast<int>(slot.bitmap.width);
    const auto height = static_cast<int>(slot.bitmap.rows);
    if (width == 0 || height == 0) return true;
    glyph->PackId = ImFontAtlasPackAddRect(atlas, width, height);
    if (glyph->PackId == ImFontAtlasRectId_Invalid) return false;
    glyph->Visible = true;
    glyph->X0 = static_cast<float>(slot.bitmap_left) / density;
    glyph->Y0 = std::round(baked->Ascent) - static_cast<float>(slot.bitmap_top) / density;
    glyph->X1 = glyph->X0 + static_cast<float>(width) / density;
    glyph->Y1 = glyph->Y0 + static_cast<float>(height) / density;
    ImFontAtlasBakedSetFontGlyphBitmap(atlas, baked, config, glyph, ImFontAtlasPackGetRect(atlas, glyph->PackId),
                                       slot.bitmap.buffer, ImTextureFormat_Alpha8, slot.bitmap.pitch);
    return true;
}

}  // namespace

void merge_variable_font(ImFont* font, const std::filesystem::path& file, int weight, float em_share) {
    static const ImFontLoader loader = [] {
        ImFontLoader made;
        made.Name = "FreeType, variable";
        made.FontSrcContainsGlyph = [](ImFontAtlas* /*atlas*/, ImFontConfig* config, ImWchar letter) {
            return FT_Get_Char_Index(source_of(config).face, letter) != 0;
        };
        made.FontBakedLoadGlyph = load_glyph;
        return made;
    }();
    ImFontConfig config;
    config.MergeMode = true;
    config.DstFont = font;
    config.FontLoader = &loader;
    // ImGui keeps a copy of these bytes, which is all that the loader needs.
    config.FontData = &open_source(file, weight, em_share);
    config.FontDataSize = sizeof(Source);
    config.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFont(&config);
}

}  // namespace warplens::ui
