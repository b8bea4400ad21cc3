#pragma once

#include <filesystem>

#include "model/scene.h"

namespace warplens {

/// PNG or JPEG, told apart by content. Throws InputError.
Image load_image(const std::filesystem::path& path);

void save_png(const std::filesystem::path& path, const Image& image);

}  // namespace warplens
