#pragma once

// A texture object is the device's pointer to one of these. textures.cpp fills it in, and tex.cuh reads through it.

namespace warplens {

struct Texture {
    const char* texels;
    unsigned long long pitch;
    int width;
    int height;
    int channel_bytes;
    int channels;
    int format;  ///< A cudaChannelFormatKind.
    int address_mode_x;
    int address_mode_y;
    int is_filtered;
    int has_unit_coordinates;
    int has_unit_values;
    float border[4];  // NOLINT(modernize-avoid-c-arrays): device code cannot index a std::array.
};

}  // namespace warplens
