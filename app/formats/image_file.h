#pragma once

#include "launch/launch_spec.h"

namespace warplens {

/// PNG or JPEG, told apart by content and turned upright. Both throw InputError.
Image decode_image(const std::string& data);
Image load_image(const std::filesystem::path& path);

std::string encode_png(const Image& image);
void save_png(const std::filesystem::path& path, const Image& image);

/// Averages pixels until neither side is longer than `side`.
Image scaled_down(const Image& image, u32 side);

}  // namespace warplens
