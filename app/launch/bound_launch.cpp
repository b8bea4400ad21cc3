#include "launch/bound_launch.h"

#include <algorithm>

namespace warplens {

u32 BoundLaunch::allocation_at(u64 pointer) const {
    if (first_allocation >= regions.size()) return 0;
    const auto found =
        std::partition_point(regions.begin() + first_allocation, regions.end(),
                             [&](const Region& region) { return region.address + region.reach <= pointer; });
    const bool is_near = found != regions.end() && pointer >= found->address - found->reach;
    return is_near ? static_cast<u32>(found - regions.begin()) : 0;
}

bool BoundLaunch::fits_maps() const {
    u64 bytes = 0;
    for (const u32 index : buffers) {
        const Shape& shape = regions[index].shape;
        if (shape.count > limits::mapped_elements) return false;
        bytes += shape.bytes();
    }
    return bytes <= limits::mapped_bytes;
}

std::vector<u32> BoundLaunch::argument_regions() const {
    std::vector<u32> found;
    for (const Parameter& parameter : parameters) {
        // The members of a struct share one argument.
        if (found.size() == parameter.position) found.push_back(parameter.storage);
    }
    return found;
}

std::optional<size_t> BoundLaunch::buffer_of(u32 region) const {
    const auto found = std::ranges::find(buffers, region);
    if (found == buffers.end()) return std::nullopt;
    return found - buffers.begin();
}

std::optional<size_t> BoundLaunch::buffer_named(std::string_view name) const {
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter != parameters.end() && parameter->is_pointer) return buffer_of(parameter->buffer);
    for (size_t index = 0; index < buffers.size(); ++index) {
        if (buffer(index).name == name) return index;
    }
    return std::nullopt;
}

size_t BoundLaunch::require_buffer(const std::string& name) const {
    if (const auto found = buffer_named(name)) return *found;
    std::vector<std::string> names;
    names.reserve(buffers.size());
    for (const u32 region : buffers) names.push_back(regions[region].name);
    throw InputError(
        tr("there is no buffer '{}'. The kernel has {}", name, names.empty() ? tr("none") : listed(names)));
}

std::optional<u64> bits_passed(const BoundLaunch& bound, const Parameter& parameter) {
    const SharedBytes& bytes = bound.regions[parameter.storage].contents;
    if (parameter.is_pointer || !parameter.value || !bytes) return std::nullopt;
    return load_bits(bytes->data() + parameter.offset, size_of(parameter.value->type));
}

std::string launch_line(const BoundLaunch& bound) {
    std::vector<std::string> arguments;
    for (const Parameter& parameter : bound.parameters) {
        if (arguments.size() > parameter.position) continue;
        const u8* bytes = bound.regions[parameter.storage].contents->data();
        if (!parameter.struct_name.empty()) {
            arguments.push_back(parameter.name.substr(0, parameter.name.find('.')));
        } else if (parameter.is_pointer && parameter.buffer == 0) {
            arguments.push_back(fmt::format("{:#x}", load_bits(bytes, sizeof(u64))));
        } else if (parameter.is_pointer) {
            // Offsets are spelled out only where they tell two pointers into one buffer apart.
            const Region& buffer = bound.regions[parameter.buffer];
            const i64 skip = element_at(buffer, offset_in(buffer, load_bits(bytes, sizeof(u64))));
            const bool is_shared = std::ranges::count(bound.parameters, parameter.buffer, &Parameter::buffer) > 1;
            arguments.push_back(buffer.name + (is_shared && skip != 0 ? fmt::format(" + {}", skip) : ""));
        } else {
            arguments.push_back(format_element(*parameter.value, bytes));
        }
    }
    return fmt::format("{}{}({})", bound.kernel_name, chevrons(bound.launch()), joined(arguments, ", "));
}

}  // namespace warplens
