#include "core/region.h"

#include <fmt/format.h>

#include "base/text.h"

namespace warplens {

Message element_name(const Region& region, i64 index) {
    if (region.space == Space::nowhere) return tr("an address in no array");
    if (region.space == Space::local && region.frame == 0) {
        return tr("byte {} of the local variables of {}", index, region.name);
    }
    if (!region.is_array && index == 0) return region.name;
    if (const i64 span = region.group > 1 ? region.group : region.indices_an_element; span > 1)
        return fmt::format("{}[{}..{}]", region.name, index * span, (index + 1) * span - 1);
    // A buffer is a flat pointer in the source, whatever its shape. A shared tile is declared with two indices.
    const auto columns = static_cast<i64>(region.shape.columns);
    if (columns > 0 && (region.space == Space::shared || region.frame != 0) && index >= 0) {
        return fmt::format("{}[{}][{}]", region.name, index / columns, index % columns);
    }
    return fmt::format("{}[{}]", region.name, index);
}

Message name_at(const Region& region, i64 offset) {
    if (region.indices_an_element == 1) return element_name(region, element_at(region, offset));
    return fmt::format("{}[{}]", region.name,
                       divide_down(offset, region.shape.element_bytes() / region.indices_an_element));
}

std::string format_element(const Shape& shape, const u8* element) {
    constexpr u64 most_channels = 4;  // A program's struct may have many more.
    const u64 size = size_of(shape.type);
    std::vector<std::string> channels;
    channels.reserve(shape.channels);
    for (u64 channel = 0; channel < shape.channels; ++channel) {
        if (channel == most_channels) return "(" + joined(channels, ", ") + ", …)";
        channels.push_back(format_value(shape.type, load_bits(element + channel * size, size)));
    }
    return shape.channels == 1 ? channels.front() : "(" + joined(channels, ", ") + ")";
}

}  // namespace warplens
