#include "formats/pictures/indexed_image.h"

#include <algorithm>

namespace warplens {
namespace {

/// Colours that share the top six bits of red, green and blue count as one.
u32 shade_of(u32 pixel) {
    return (pixel >> 2 & 63U) | (pixel >> 10 & 63U) << 6 | (pixel >> 18 & 63U) << 12;
}

struct Shade {
    u32 pixels = 0;
    u32 colour = 0;        ///< Its commonest, where one has the majority.
    u32 lead = 0;          ///< Of that colour over the others, as in Boyer and Moore's vote.
    u32 error = 1U << 20;  ///< The squared distance to its entry.
    u8 entry = 0;

    void add(u32 pixel) {
        ++pixels;
        if (lead == 0) colour = pixel;
        lead = pixel == colour ? lead + 1 : lead - 1;
    }
};

std::array<u8, 3> parts_of(u32 pixel) {
    return {static_cast<u8>(pixel), static_cast<u8>(pixel >> 8), static_cast<u8>(pixel >> 16)};
}

/// Each next entry goes to the shade that is worst served, over all of its pixels. So a block's flat colour is exact
/// and holds still from frame to frame, which it would not with a palette of averages.
void choose_palette(std::vector<Shade>& shades, IndexedImage& result) {
    std::vector<Shade*> used;
    for (Shade& shade : shades) {
        if (shade.pixels > 0) used.push_back(&shade);
    }
    const auto whole_error = [](const Shade* shade) { return u64{shade->error} * shade->pixels; };
    for (u8 entry = 0; entry < std::min<size_t>(IndexedImage::unchanged, used.size()); ++entry) {
        const std::array<u8, 3> chosen = parts_of(std::ranges::max(used, {}, whole_error)->colour);
        result.palette.at(entry) = chosen;
        for (Shade* shade : used) {
            const auto [red, green, blue] = parts_of(shade->colour);
            const auto square = [](int difference) { return static_cast<u32>(difference * difference); };
            const u32 error = square(red - chosen[0]) + square(green - chosen[1]) + square(blue - chosen[2]);
            if (error >= shade->error) continue;
            shade->error = error;
            shade->entry = entry;
        }
    }
    for (const Shade* shade : used)
        result.mean_error += static_cast<double>(whole_error(shade)) / static_cast<double>(result.entries.size());
}

}  // namespace

IndexedImage indexed(const Image& image, const Image& before) {
    const std::span<const u32> now = image.pixels.as<u32>();
    const std::span<const u32> then = before.pixels.as<u32>();
    const auto is_new = [&](size_t pixel) { return then.empty() || now[pixel] != then[pixel]; };
    std::vector<Shade> shades(1 << 18);
    for (size_t pixel = 0; pixel < now.size(); ++pixel) {
        if (is_new(pixel)) shades[shade_of(now[pixel])].add(now[pixel]);
    }
    IndexedImage result{.entries = std::vector<u8>(now.size(), IndexedImage::unchanged)};
    choose_palette(shades, result);
    for (size_t pixel = 0; pixel < now.size(); ++pixel) {
        if (is_new(pixel)) result.entries[pixel] = shades[shade_of(now[pixel])].entry;
    }
    return result;
}

}  // namespace warplens
