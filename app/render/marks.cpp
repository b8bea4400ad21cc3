#include "render/marks.h"

namespace warplens::render {
namespace {

constexpr auto first_level = static_cast<u8>(Mark::lowest_value);
constexpr double levels = 255 - first_level;

}  // namespace

Marks::Marks(const Shape& shape, std::span<const u8> values, bool by_value, u64 room) : bytes(room) {
    const u64 size = shape.element_bytes();
    // An element with several channels counts as their mean.
    const auto value_at = [&](u64 element) {
        double sum = 0;
        for (u64 at = element * size; at < (element + 1) * size; at += size_of(shape.type))
            sum += number_at(shape.type, &values[at]);
        return sum / shape.channels;
    };
    for (u64 element = 0; by_value && element < shape.count; ++element) {
        const double value = value_at(element);
        if (!std::isfinite(value)) continue;
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    }
    const bool reads_values = by_value || !non_finite_in(shape.type, values).empty();
    for (u64 element = 0; reads_values && element < shape.count; ++element) {
        u8& mark = bytes.data()[element];
        const double value = value_at(element);
        if (by_value && std::isfinite(value))
            mark =
                first_level +
                static_cast<u8>(highest > lowest ? (value / 2 - lowest / 2) / (highest / 2 - lowest / 2) * levels : 0);
        if (!std::isfinite(value)) mark = static_cast<u8>(std::isnan(value) ? Mark::nan : Mark::infinity);
    }
}

void Marks::add_wrong(u64 element) {
    wrong.push_back(static_cast<i64>(element));
    if (at(wrong.back()) != Mark::nan && at(wrong.back()) != Mark::infinity)
        bytes.data()[element] = static_cast<u8>(Mark::wrong);
}

double Marks::share_at(i64 element) const {
    return std::max(0, static_cast<u8>(at(element)) - first_level) / levels;
}

}  // namespace warplens::render
