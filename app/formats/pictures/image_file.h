#pragma once

#include "launch/launch_spec.h"

namespace warplens {

/// PNG or JPEG, told apart by content and turned upright. Both throw InputError.
Image decode_image(const std::string& data);
Image load_image(const std::filesystem::path& path);

/// One for a link is made quickly. One for a page is opaque, and has a palette unless that would show, as in a photo.
enum class PngFor : u8 { file, link, page };
std::string encode_png(const Image& image, PngFor use = PngFor::file);
/// A small one is coarser, and takes longer to make.
enum class Jpeg : u8 { quick, small };
std::string encode_jpeg(const Image& image, Jpeg kind);
void save_png(const std::filesystem::path& path, const Image& image);

/// Averages pixels until neither side is longer than `side`.
Image scaled_down(const Image& image, u32 side);

}  // namespace warplens
