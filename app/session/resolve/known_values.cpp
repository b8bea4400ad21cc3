#include "session/resolve/known_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warplens {
namespace {

std::optional<u32> known_size(const host::Value& value) {
    if (!value.number || *value.number < 0 || *value.number > 4e9) return std::nullopt;
    return static_cast<u32>(*value.number);
}

/// The shortest sequence, repeating or not, that gives every value that the text does.
bool set_sequence(BufferSpec& buffer, const std::map<i64, double>& values) {
    if (!values.contains(0) || !values.contains(1)) return false;
    const double start = values.at(0);
    const double step = values.at(1) - start;
    const auto differs = [&](u64 period) {
        return std::ranges::find_if(values, [&](const auto& entry) {
            const double expected =
                start + step * static_cast<double>(period == 0 ? entry.first : entry.first % static_cast<i64>(period));
            return std::abs(entry.second - expected) > 1e-9 * std::abs(expected);
        });
    };
    const auto first_break = differs(0);
    const u64 period = first_break == values.end() ? 0 : static_cast<u64>(first_break->first);
    if (period != 0 && (2 * period > values.size() || differs(period) != values.end())) return false;
    buffer = {.shape = buffer.shape,
              .fill = Fill::sequence,
              .start = start,
              .step = step,
              .period = period,
              .skip = buffer.skip};
    return true;
}

}  // namespace

std::optional<Dim3> known_dimensions(const host::Value& value) {
    if (const auto x = known_size(value)) return Dim3{*x};
    const auto x = known_size(value.member_or_nothing("x"));
    const auto y = known_size(value.member_or_nothing("y"));
    const auto z = known_size(value.member_or_nothing("z"));
    return x && y && z ? std::optional(Dim3{*x, *y, *z}) : std::nullopt;
}

std::optional<std::string> known_number(const host::Value& value, Scalar type) {
    if (!value.number || (!is_float(type) && std::abs(*value.number) > 9e18)) return std::nullopt;
    return is_float(type) ? fmt::format("{}", *value.number) : format_value(type, bits_of(type, *value.number));
}

bool set_known_fill(BufferSpec& buffer, const host::Memory& memory) {
    constexpr u64 longest_list = 4200;
    const auto count = static_cast<i64>(buffer.shape.count * buffer.shape.channels);
    std::map<i64, double> values(memory.values.lower_bound(0), memory.values.lower_bound(count));
    if (memory.is_unknown || (values.empty() && !memory.rest)) return false;
    if (values.empty()) return set_sequence(buffer, {{0, memory.rest.value_or(0)}, {1, memory.rest.value_or(0)}});
    for (i64 index = 0; memory.rest && index < count && std::cmp_less_equal(count, longest_list); ++index)
        values.try_emplace(index, *memory.rest);
    if (!values.contains(count - 1)) return false;
    const bool complete = std::cmp_equal(values.size(), count);
    // A long loop is known by its first few thousand elements and its last.
    if ((complete || values.size() > longest_list / 8) && set_sequence(buffer, values)) return true;
    if (!complete) return false;
    buffer.fill = Fill::list;
    const double largest = is_float(buffer.shape.type) ? HUGE_VAL : 9e18;  // An integer must fit in an i64.
    for (const auto& [index, value] : values)
        buffer.list.push_back(bits_of(buffer.shape.type, std::clamp(value, -largest, largest)));
    return true;
}

}  // namespace warplens
