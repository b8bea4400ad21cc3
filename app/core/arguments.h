#pragma once

#include "base/bytes.h"
#include "core/limits.h"
#include "core/scalar.h"

namespace warplens {

/// The elements of an array. An element has several channels when it is a pixel or a vector type.
struct Shape {
    Scalar type = Scalar::u8;
    u32 channels = 1;
    u64 count = 0;
    u64 columns = 0;  ///< 0 for one dimension.

    [[nodiscard]] u32 element_bytes() const { return size_of(type) * channels; }
    [[nodiscard]] u64 bytes() const { return count * element_bytes(); }
    [[nodiscard]] u64 rows() const { return columns == 0 ? 1 : count / columns; }
    bool operator==(const Shape&) const = default;
};

/// Rows of grey, RGB or RGBA bytes, small enough for a texture.
inline bool is_image(const Shape& shape) {
    return shape.type == Scalar::u8 && shape.channels != 2 && shape.channels <= 4 && shape.count > 0 &&
           shape.columns > 0 && shape.columns <= limits::image_side && shape.rows() <= limits::image_side;
}

/// Floats can be filled with a picture too. They get its bytes, from 0 to 255.
inline bool takes_picture(Shape shape) {
    if (shape.type == Scalar::f32) shape.type = Scalar::u8;
    return is_image(shape);
}

/// RGBA pixels, top row first.
struct Image {
    u32 width = 0;
    u32 height = 0;
    Bytes pixels;
};

enum class Fill : u8 { uninitialised, sequence, random, list, picture };

/// A buffer to allocate and fill for one argument.
struct BufferSpec {
    Shape shape;
    Fill fill = Fill::uninitialised;
    double start = 0;  ///< Fill::sequence gives start + step x index. Fill::random takes it as the seed.
    double step = 0;
    u64 period = 0;  ///< Unless it is 0, the sequence starts again after this many.
    u64 skip = 0;    ///< The kernel gets a pointer this many elements in, as in `in + RADIUS`.
    std::vector<u64> list;
    std::shared_ptr<const Image> picture;  ///< Null for the generated landscape.
    bool operator==(const BufferSpec&) const = default;
};

/// A pointer into an allocation that has a name already: another argument's buffer, or one of a host program's.
struct PointerInto {
    std::string allocation;
    u64 skip = 0;  ///< In that allocation's elements, from its start.

    bool operator==(const PointerInto&) const = default;
};

/// A number stays text until the kernel's signature says which type it has.
using Argument = std::variant<std::string, BufferSpec, PointerInto>;

}  // namespace warplens
