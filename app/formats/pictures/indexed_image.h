#pragma once

#include <array>

#include "core/arguments.h"

namespace warplens {

/// A picture as a palette, and an entry of that for each pixel.
struct IndexedImage {
    /// This entry has no colour.
    static constexpr u8 unchanged = 255;

    std::array<std::array<u8, 3>, 256> palette{};
    std::vector<u8> entries;
    double mean_error = 0;  ///< The squared distance of a pixel's colour from its entry's.
};

/// The pixels that are as in `before`, if that has any, get the entry `unchanged`.
IndexedImage indexed(const Image& image, const Image& before = {});

}  // namespace warplens
