#pragma once

#include "base/bytes.h"
#include "base/enum_names.h"
#include "core/launch_config.h"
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

/// A source file, with all that compiling it needs.
struct Code {
    std::string file_name;
    std::string text;
    std::string kernel;  ///< Empty for the file's only kernel.
    std::map<std::string, std::string> defines;
    std::map<std::string, std::string> headers;  ///< The text of the program's own headers, by name.
    bool operator==(const Code&) const = default;
};

enum class WarpOrder : u8 { in_order, reversed, random, lane_by_lane };

constexpr EnumNames<WarpOrder, 4> order_names{{{WarpOrder::in_order, "in-order"},
                                               {WarpOrder::reversed, "reversed"},
                                               {WarpOrder::random, "random"},
                                               {WarpOrder::lane_by_lane, "lane-by-lane"}}};

/// The order in which the emulator runs a block's warps.
struct Schedule {
    WarpOrder order = WarpOrder::in_order;
    u32 seed = 1;
    bool operator==(const Schedule&) const = default;
};

/// By name, the bytes of each buffer that a reference kernel has changed.
using ExpectedValues = std::map<std::string, std::string>;

struct RecordedLaunch;  // In backends/binding.h.

/// Everything that decides what a launch does, before anything is compiled or allocated.
struct LaunchSpec {
    Code code;
    LaunchConfig launch;
    std::map<std::string, Argument> arguments;
    Schedule schedule;
    std::optional<u64> max_steps;       ///< Loop iterations a thread; derived from the launch when absent.
    std::vector<std::string> position;  ///< The variables that hold a thread's place in the data: i, or x and y.
    std::string output;                 ///< The buffer that must be written in full, if a lesson names one.
    /// The output may have holes after all, as a histogram may. The reference then checks them too.
    bool sparse_output = false;
    std::optional<Code> reference;  ///< A plain kernel with the same parameters that gives the right output.
    /// What the reference gave for this launch, where an exercise was handed out without it.
    std::shared_ptr<const ExpectedValues> expected;
    /// How far floats may be from the reference's, as a share. Absent for the default.
    std::optional<double> tolerance;
    /// For a launch that a running program made: its kernel, arguments and memory, in place of those above.
    std::shared_ptr<const RecordedLaunch> recorded;

    [[nodiscard]] bool knows_right_values() const { return reference || expected; }
    bool operator==(const LaunchSpec&) const = default;
};

/// Those of the largest buffer.
inline u64 elements_of(const LaunchSpec& spec) {
    u64 largest = 0;
    for (const auto& [name, argument] : spec.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument)) largest = std::max(largest, buffer->shape.count);
    }
    return largest;
}

}  // namespace warplens
