#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "formats/pictures/image_file.h"

namespace warplens::browser {

constexpr u32 tile_side = 32;

/// Some square tiles of a frame, packed row by row into one picture.
struct Patch {
    u32 width = 0;  ///< Of the frame.
    u32 height = 0;
    /// Neighbours in both the frame and the picture, in the picture's order: the first tile's column and row in the
    /// frame, and how many there are.
    std::vector<std::array<u32, 3>> runs;
    std::string picture;
    bool is_exact = true;  ///< A PNG, and not a JPEG.
};

/// Knows what a tab shows, and makes the patches that bring it up to date.
/// A large change goes as a JPEG, which is several times as quick to make and to send. Once the picture is at rest,
/// those tiles go again as PNG, and the tab then has every pixel.
class Patcher {
public:
    /// Absent when nothing has changed.
    std::optional<Patch> changes_to(std::shared_ptr<const Image> frame, Jpeg kind);

    [[nodiscard]] bool is_exact() const { return std::ranges::count(is_rough_, true) == 0; }
    /// The next portion of the tiles that are not exact. It is small, so that a new drag need not wait for long.
    Patch refinement();

private:
    /// No kind means PNG.
    Patch pack(const std::vector<u32>& tiles, std::optional<Jpeg> kind);

    std::shared_ptr<const Image> frame_;
    std::vector<bool> is_rough_;  ///< By tile.
};

}  // namespace warplens::browser
