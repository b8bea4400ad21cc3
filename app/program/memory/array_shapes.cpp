#include "program/memory/array_shapes.h"
#include <numeric>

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

/// Where several lengths of a row fit, one that the kernel is told wins.
u64 columns_of(u64 count, const LaunchConfig& launch, const std::set<u64>& numbers) {
    const u64 across = u64{launch.grid.x} * launch.block.x;
    const u64 down = u64{launch.grid.y} * launch.block.y;
    if (down < 2 || launch.grid.z != 1 || launch.block.z != 1) return 0;
    u64 found = 0;
    for (u64 spare = 0; spare <= launch.block.x && spare < across; ++spare) {
        const u64 columns = across - spare;
        const u64 rows = count / columns;
        const bool fits = count % columns == 0 && rows > 1 && rows <= down && rows + launch.block.y >= down;
        if (fits && (found == 0 || (numbers.contains(columns) && !numbers.contains(found)))) found = columns;
    }
    return found;
}

}  // namespace

u64 value_of(const Parameter& parameter, const std::vector<SharedBytes>& arguments) {
    const Bytes& bytes = *arguments.at(parameter.position);
    const u64 size = parameter.is_pointer ? sizeof(u64) : size_of(parameter.value.value().type);
    return parameter.offset + size <= bytes.size() ? load_bits(bytes.data() + parameter.offset, size) : 0;
}

void shape_arrays(ProgramMemory& memory, const std::vector<Parameter>& parameters,
                  const std::vector<SharedBytes>& arguments, const LaunchConfig& launch) {
    std::set<u64> numbers;
    for (const Parameter& parameter : parameters) numbers.insert(value_of(parameter, arguments));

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
        if (shape->columns == 0) shape->columns = columns_of(shape->count, launch, numbers);
        allocation.shape = *shape;
        allocation.holds_structs = !parameter.value || shape->channels > 1;
    }
}

}  // namespace warplens
