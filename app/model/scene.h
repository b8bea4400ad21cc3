#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/bytes.h"
#include "model/launch.h"
#include "model/limits.h"
#include "model/scalar.h"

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

/// RGBA pixels, top row first.
struct Image {
    u32 width = 0;
    u32 height = 0;
    Bytes pixels;
};

enum class Fill : u8 { uninitialised, sequence, random, list, picture };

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

/// A number stays text until the kernel's signature says which type it has.
using Argument = std::variant<std::string, BufferSpec>;

struct Code {
    std::string file_name;
    std::string text;
    std::string kernel;  ///< Empty for the file's only kernel.
    std::map<std::string, std::string> defines;
    std::map<std::string, std::string> headers;  ///< The text of the program's own headers, by name.
    bool operator==(const Code&) const = default;
};

enum class WarpOrder : u8 { in_order, reversed, random, lane_by_lane };

struct Schedule {
    WarpOrder order = WarpOrder::in_order;
    u32 seed = 1;
    bool operator==(const Schedule&) const = default;
};

/// Everything that decides what a run does.
struct Scene {
    Code code;
    Launch launch;
    std::map<std::string, Argument> arguments;
    Schedule schedule;
    std::optional<u64> max_steps;       ///< Loop iterations a thread; derived from the launch when absent.
    std::vector<std::string> position;  ///< The variables that hold a thread's place in the data: i, or x and y.
    std::string output;                 ///< The buffer that must be written in full, if a lesson names one.
    bool sparse_output =
        false;  ///< It may have holes after all, as a histogram may. The reference then checks them too.
    std::optional<Code> reference;  ///< A plain kernel with the same parameters that gives the right output.
    bool operator==(const Scene&) const = default;
};

/// Those of the largest buffer.
inline u64 elements_of(const Scene& scene) {
    u64 largest = 0;
    for (const auto& [name, argument] : scene.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument)) largest = std::max(largest, buffer->shape.count);
    }
    return largest;
}

}  // namespace warplens
