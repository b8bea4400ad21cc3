#pragma once

#include <filesystem>

#include "ui/widgets/theme.h"

namespace warplens::ui {

/// Adds a variable font's letters to `font`, at a weight such as 400. Dear ImGui's own rasteriser can only draw such a
/// font at its thinnest, so these go through FreeType. `em_share` is the em as a share of the line's height.
void merge_variable_font(ImFont* font, const std::filesystem::path& file, int weight, float em_share);

}  // namespace warplens::ui
