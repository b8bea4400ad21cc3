#pragma once

#include <array>

#include <algorithm>
#include <cmath>
#include "core/launch_config.h"

/// Colours as 0xRRGGBB.
namespace warplens::palette {

/// After Okabe and Ito's set for colour-blind readers, without its red: red means a fault.
constexpr std::array<u32, 8> owners{0x56B4E9, 0xE69F00, 0x2FBF94, 0xCC79A7, 0xE3D84C, 0x8890F0, 0xBC9670, 0x9AD0CC};

/// For elements that are read 1, 4, 16 and so on times, and for owners beside those. The scale is the same in every
/// picture, so that two can be compared. shaders/common.glsl has the same colours.
constexpr std::array<u32, 6> read_counts{owners[5], owners[0], owners[2], owners[4], owners[1], owners[3]};
constexpr u32 no_owner = 0x999999;

/// From an array's lowest value to its highest. Each is brighter than the one before.
constexpr std::array<u32, 5> values{0x33337A, 0x2F6C9E, 0x25A08C, 0x7CCB5B, 0xF5E250};
constexpr u32 not_a_number = 0xF26BF2;
constexpr u32 infinity = 0xF4F6FA;

/// `share` runs from 0 to 1.
inline u32 of_value(double share) {
    const double place = std::clamp(share, 0.0, 0.9999) * (values.size() - 1);
    const auto below = static_cast<size_t>(place);
    u32 colour = 0;
    for (const u32 shift : {0, 8, 16})
        colour |= static_cast<u32>(std::lerp(values.at(below) >> shift & 0xFFU, values.at(below + 1) >> shift & 0xFFU,
                                             place - std::floor(place)))
                  << shift;
    return colour;
}

/// What lies behind cells, and a cell that nobody has touched.
struct Ground {
    u32 panel;
    u32 empty;
};
constexpr Ground dark{0x1D2129, 0x2B303B};
constexpr Ground light{0xFFFFFF, 0xE2E6EC};
constexpr u32 fault = 0xFF5D5D;

/// shaders/common.glsl has the same rule.
inline u32 of_block(const LaunchConfig& launch, u32 block) {
    const Dim3 at = launch.grid.at(block);
    return owners[(at.x + 3 * at.y + 5 * at.z) % owners.size()];
}

}  // namespace warplens::palette
