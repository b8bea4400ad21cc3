#pragma once

// tex1Dfetch, tex1D and tex2D as ordinary loads, so that both back ends run them and every check sees them.
// `warplens exec` includes this in each of a program's files.

#include "texture.h"

// With some host compilers nvcc brings this along, so tutorials leave out <stdio.h>.
extern "C" int printf(const char*, ...);

namespace warplens {

/// The number in one channel of a float, a uchar4 and so on.
template <class Texel>
__device__ auto channel_of(Texel texel, int) -> decltype(texel.x);
template <class Texel>
__device__ Texel channel_of(Texel texel, ...);

/// -1 stands for the border.
__device__ inline int texel_index(int index, int size, int mode, bool has_unit_coordinates) {
    if (index >= 0 && index < size) return index;
    if (mode == cudaAddressModeBorder) return -1;
    if (mode == cudaAddressModeClamp || !has_unit_coordinates) return index < 0 ? 0 : size - 1;
    const int period = mode == cudaAddressModeMirror ? 2 * size : size;
    const int wrapped = (index % period + period) % period;
    return wrapped < size ? wrapped : period - 1 - wrapped;
}

/// A double holds every kind of channel exactly.
__device__ inline double load_channel(const Texture& texture, int x, int y, int channel) {
    if (x < 0 || y < 0) return texture.border[channel];
    if (channel >= texture.channels) return 0;
    const int bytes = texture.channel_bytes;
    const char* at = texture.texels + y * texture.pitch + (static_cast<size_t>(x) * texture.channels + channel) * bytes;
    if (texture.format == cudaChannelFormatKindFloat) return *reinterpret_cast<const float*>(at);
    const double range = static_cast<double>(1ULL << (8 * bytes));
    double value = bytes == 1   ? *reinterpret_cast<const unsigned char*>(at)
                   : bytes == 2 ? *reinterpret_cast<const unsigned short*>(at)
                                : *reinterpret_cast<const unsigned*>(at);
    const bool is_signed = texture.format == cudaChannelFormatKindSigned;
    if (is_signed && value >= range / 2) value -= range;
    return texture.has_unit_values ? fmax(-1.0, value / ((is_signed ? range / 2 : range) - 1)) : value;
}

/// The two texels along one axis that a coordinate lies between.
struct Neighbours {
    int first;
    int second;
    double weight;  ///< Of the second. A GPU has it to eight bits.
};

__device__ inline Neighbours neighbours_of(const Texture& texture, float coordinate, int size, int mode) {
    double place = texture.has_unit_coordinates ? static_cast<double>(coordinate) * size : coordinate;
    if (texture.is_filtered) place = floor((place - 0.5) * 256 + 0.5) / 256;
    const int first = static_cast<int>(floor(place));
    return {texel_index(first, size, mode, texture.has_unit_coordinates),
            texel_index(first + 1, size, mode, texture.has_unit_coordinates), texture.is_filtered ? place - first : 0};
}

__device__ inline double blend_row(const Texture& texture, const Neighbours& x, int y, int channel) {
    const double first = load_channel(texture, x.first, y, channel);
    return x.weight == 0 ? first : first + x.weight * (load_channel(texture, x.second, y, channel) - first);
}

template <class Texel>
__device__ Texel blend(const Texture& texture, const Neighbours& x, const Neighbours& y) {
    using Channel = decltype(channel_of(Texel(), 0));
    Texel texel;
    for (int channel = 0; channel * sizeof(Channel) < sizeof(Texel); ++channel) {
        double value = blend_row(texture, x, y.first, channel);
        if (y.weight != 0) value += y.weight * (blend_row(texture, x, y.second, channel) - value);
        reinterpret_cast<Channel*>(&texel)[channel] = static_cast<Channel>(value);
    }
    return texel;
}

}  // namespace warplens

template <class Texel>
__device__ Texel warplens_tex1Dfetch(cudaTextureObject_t object, int x) {
    const warplens::Texture& texture = *reinterpret_cast<const warplens::Texture*>(object);
    return x < 0 || x >= texture.width ? Texel() : warplens::blend<Texel>(texture, {x}, {});
}

template <class Texel>
__device__ Texel warplens_tex1D(cudaTextureObject_t object, float x) {
    const warplens::Texture& texture = *reinterpret_cast<const warplens::Texture*>(object);
    return warplens::blend<Texel>(texture, neighbours_of(texture, x, texture.width, texture.address_mode_x), {});
}

template <class Texel>
__device__ Texel warplens_tex2D(cudaTextureObject_t object, float x, float y) {
    const warplens::Texture& texture = *reinterpret_cast<const warplens::Texture*>(object);
    return warplens::blend<Texel>(texture, neighbours_of(texture, x, texture.width, texture.address_mode_x),
                                  neighbours_of(texture, y, texture.height, texture.address_mode_y));
}

#define tex1Dfetch warplens_tex1Dfetch
#define tex1D warplens_tex1D
#define tex2D warplens_tex2D
