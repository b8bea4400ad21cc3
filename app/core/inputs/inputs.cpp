#include "core/inputs/inputs.h"

#include <algorithm>
#include <random>

namespace warplens {
namespace {

/// Takes the nearest pixel when the sizes differ.
void fill_picture(const BufferSpec& spec, u8* out) {
    const Shape& shape = spec.shape;
    if (shape.count == 0) return;
    const Image generated =
        spec.picture ? Image{} : paint_landscape(static_cast<u32>(shape.columns), static_cast<u32>(shape.rows()));
    const Image& image = spec.picture ? *spec.picture : generated;
    for (u64 y = 0; y < shape.rows(); ++y) {
        const u8* row = image.pixels.data() + y * image.height / shape.rows() * image.width * 4;
        for (u64 x = 0; x < shape.columns; ++x, out += shape.channels) {
            const u8* pixel = row + 4 * (image.width == shape.columns ? x : x * image.width / shape.columns);
            if (shape.channels == 1) {
                *out = static_cast<u8>((77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) / 256);
            } else {
                std::memcpy(out, pixel, shape.channels);
            }
        }
    }
}

}  // namespace

Bytes make_input(const BufferSpec& spec) {
    Bytes bytes(spec.shape.bytes());
    const Scalar type = spec.shape.type;
    const u32 size = size_of(type);
    const auto fill = [&](auto value_at) {
        for (u64 index = 0; index < bytes.size() / size; ++index)
            store_bits(bytes.data() + index * size, value_at(index), size);
    };
    if (spec.fill == Fill::picture) {
        Bytes pixels(type == Scalar::u8 ? 0 : bytes.size() / size);
        fill_picture(spec, type == Scalar::u8 ? bytes.data() : pixels.data());
        if (type != Scalar::u8)
            fill([&](u64 index) { return bits_of(type, static_cast<double>(pixels.data()[index])); });
    } else if (spec.fill == Fill::list) {
        fill([&](u64 index) { return spec.list[index % spec.list.size()]; });
    } else if (spec.fill == Fill::sequence) {
        fill([&](u64 index) {
            const double value =
                spec.start + spec.step * static_cast<double>(spec.period == 0 ? index : index % spec.period);
            return is_float(type) ? bits_of(type, value)
                                  : static_cast<u64>(static_cast<i64>(std::clamp(value, -9e18, 9e18)));
        });
    } else if (spec.fill == Fill::random) {
        // mt19937 gives the same numbers everywhere, and the standard distributions do not.
        std::mt19937 random(static_cast<u32>(spec.start));
        const u64 range = type == Scalar::u8 ? 256 : 100;
        fill([&](u64) {
            return is_float(type) ? bits_of(type, static_cast<double>(random() >> 8) / (1U << 24)) : random() % range;
        });
    }
    return bytes;
}

}  // namespace warplens
