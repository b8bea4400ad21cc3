#include "program/memory/array_shapes.h"

#include <numeric>
#include "analysis/row_length.h"

namespace warplens {
namespace {

/// Absent for void.
std::optional<Shape> element_of(const Parameter& pointer) {
    if (pointer.value) return pointer.value;
    const u64 bytes = pointer.pointee_bytes;
    constexpr u64 largest_struct = 4096;
    if (bytes == 0 || bytes > largest_struct) return std::nullopt;
    const Scalar word = integer_type(static_cast<u32>(std::gcd(bytes, bytes == sizeof(u64) ? 8 : 4)), false);
    return Shape{word, static_cast<u32>(bytes / size_of(word))};
}

}  // namespace

u64 value_of(const Parameter& parameter, const std::vector<SharedBytes>& arguments) {
    const Bytes& bytes = *arguments.at(parameter.position);
    const u64 size = parameter.is_pointer ? sizeof(u64) : size_of(parameter.value.value().type);
    return parameter.offset + size <= bytes.size() ? load_bits(bytes.data() + parameter.offset, size) : 0;
}

void shape_arrays(ProgramMemory& memory, const ptx::Kernel& kernel, const std::vector<SharedBytes>& arguments,
                  const LaunchConfig& launch, bool is_drawn) {
    const std::vector<Parameter>& parameters = kernel.parameters;
    std::map<std::string, i64> numbers;
    for (const Parameter& parameter : parameters)
        numbers[parameter.name] = static_cast<i64>(value_of(parameter, arguments));
    // A program may make a great many launches, and those in one dimension are shown as they run: flat.
    std::map<std::string, Indexing> indexing;
    const bool is_flat = launch.grid.y * launch.block.y == 1;
    const auto takes_bytes = [](const Parameter& it) {
        return it.is_pointer && it.value && it.value->type == Scalar::u8;
    };
    if (!is_flat || (is_drawn && std::ranges::any_of(parameters, takes_bytes)))
        indexing = indexing_of(kernel, launch, numbers);

    for (const Parameter& parameter : parameters) {
        const std::optional<AllocationId> id =
            parameter.is_pointer ? memory.near(value_of(parameter, arguments)) : std::nullopt;
        std::optional<Shape> shape = element_of(parameter);
        if (!id || !shape || memory[*id].is_freed) continue;
        Allocation& allocation = memory[*id];
        const AllocationRecord& record = memory.record(*id);
        const u64 size = shape->element_bytes();
        if (record.is_variable || record.bytes % size != 0 ||
            (value_of(parameter, arguments) - allocation.address) % size != 0)
            continue;
        shape->count = record.bytes / size;
        shape->columns = record.pitch % size == 0 ? record.pitch / size : 0;
        allocation.holds_structs = !parameter.value || shape->channels > 1;
        if (shape->columns == 0) {
            // Findings count the elements that the kernel's pointer does, so bytes stay bytes.
            const Shape matrix = indexing[parameter.name].with_rows(*shape);
            if (!is_flat) shape->columns = matrix.columns * matrix.channels / shape->channels;
            if (is_image(matrix)) allocation.as_picture = matrix;
        }
        allocation.shape = *shape;
    }
}

}  // namespace warplens
