#include "core/inputs/inputs.h"

#include <algorithm>
#include <cmath>

namespace warplens {
namespace {

struct Colour {
    float r, g, b;
};

Colour mix(Colour from, Colour to, float share) {
    share = std::clamp(share, 0.0F, 1.0F);
    return {from.r + (to.r - from.r) * share, from.g + (to.g - from.g) * share, from.b + (to.b - from.b) * share};
}

/// From 0 to 1.
float scatter(int cell, u32 seed) {
    u32 bits = static_cast<u32>(cell) * 0x9E3779B1U + seed * 0x85EBCA6BU;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
    bits = (bits ^ (bits >> 12)) * 0x297A2D39U;
    return static_cast<float>(bits >> 8) / (1U << 24);
}

/// A jagged line from about -1 to 1, with finer and finer detail.
float ridge(float x, u32 seed) {
    float height = 0;
    for (u32 octave = 0; octave < 7; ++octave, x *= 2.13F) {
        const int cell = static_cast<int>(std::floor(x));
        const float between =
            std::lerp(scatter(cell, seed + octave), scatter(cell + 1, seed + octave), x - std::floor(x));
        height += (between - 0.5F) * std::pow(0.47F, static_cast<float>(octave));
    }
    return height;
}

struct Range {
    float level, relief, frequency;
    u32 seed;
    Colour top, haze;
};

// Distances are in picture heights, measured from the top and from the middle.
constexpr float shore = 0.72F;
constexpr float sun_x = 0.27F;
constexpr float sun_y = 0.33F;
constexpr std::array<Range, 4> ranges{{
    {0.46F, 0.20F, 3.6F, 11, {128, 92, 138}, {226, 146, 132}},
    {0.54F, 0.20F, 3.0F, 47, {76, 64, 116}, {178, 112, 130}},
    {0.63F, 0.15F, 2.6F, 83, {40, 44, 88}, {112, 78, 116}},
    {0.70F, 0.07F, 2.0F, 131, {14, 24, 48}, {28, 34, 64}},
}};

using Skyline = std::array<float, ranges.size()>;

Skyline skyline_at(float x) {
    Skyline tops{};
    for (size_t index = 0; index < ranges.size(); ++index) {
        const Range& range = ranges[index];
        const float valley = 0.05F * std::exp(-14 * (x - sun_x) * (x - sun_x));
        tops[index] = range.level + valley - range.relief * ridge(x * range.frequency, range.seed);
    }
    const float trees = x * 70;
    const float tree = 1 - 2 * std::fabs(trees - std::floor(trees) - 0.5F);
    tops.back() -= tree * (0.012F + 0.04F * scatter(static_cast<int>(std::floor(trees)), 7)) *
                   std::min(1.0F, 2 * std::fabs(x - sun_x));
    return tops;
}

Colour above_water(float x, float y, const Skyline& tops, float pixel) {
    Colour colour = mix(mix({16, 28, 74}, {112, 76, 140}, y / 0.27F), {250, 164, 110}, (y - 0.17F) / 0.36F);
    const float distance = std::sqrt((x - sun_x) * (x - sun_x) + (y - sun_y) * (y - sun_y));
    colour = mix(colour, {255, 206, 140}, 0.9F / (1 + 55 * distance * distance));
    colour = mix(colour, {255, 246, 214}, (0.075F - distance) / pixel);
    for (size_t index = 0; index < ranges.size(); ++index) {
        const float depth = y - tops[index];
        if (depth > 0) colour = mix(colour, mix(ranges[index].top, ranges[index].haze, depth / 0.2F), depth / pixel);
    }
    return colour;
}

}  // namespace

Image paint_landscape(u32 width, u32 height) {
    Image image{width, height, Bytes(u64{width} * height * 4)};
    const float pixel = 1 / static_cast<float>(height);
    const auto x_of = [&](u32 column) { return (static_cast<float>(column) - static_cast<float>(width) / 2) * pixel; };
    std::vector<Skyline> skyline(width);
    for (u32 column = 0; column < width; ++column) skyline[column] = skyline_at(x_of(column));

    u8* out = image.pixels.data();
    for (u32 row = 0; row < height; ++row) {
        const float y = (static_cast<float>(row) + 0.5F) * pixel;
        const float depth = y - shore;
        const int ripple = depth > 0 ? static_cast<int>(ridge(y * 90, 5) * depth * 0.22F / pixel) : 0;
        for (u32 column = 0; column < width; ++column, out += 4) {
            const auto seen =
                static_cast<u32>(std::clamp(static_cast<int>(column) + ripple, 0, static_cast<int>(width) - 1));
            Colour colour = above_water(x_of(seen), depth > 0 ? shore - 1.7F * depth : y, skyline[seen], pixel);
            if (depth > 0) colour = mix(colour, {12, 28, 62}, 0.22F + depth);
            out[0] = static_cast<u8>(colour.r);
            out[1] = static_cast<u8>(colour.g);
            out[2] = static_cast<u8>(colour.b);
            out[3] = 255;
        }
    }
    return image;
}

}  // namespace warplens
