#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplens {

/// One row of a table that spells an enum's values, as files and reports have them.
///
///     constexpr EnumNames<Fit, 2> fit_names{{{Fit::off, "off"}, {Fit::round_up, "round-up"}}};
template <class Enum>
struct EnumName {
    Enum value;
    std::string_view name;
};

template <class Enum, size_t Count>
using EnumNames = std::array<EnumName<Enum>, Count>;

template <class Enum, size_t Count>
constexpr std::string_view name_in(const EnumNames<Enum, Count>& names, Enum value) {
    for (const EnumName<Enum>& row : names) {
        if (row.value == value) return row.name;
    }
    return {};
}

template <class Enum, size_t Count>
constexpr std::optional<Enum> value_in(const EnumNames<Enum, Count>& names, std::string_view name) {
    for (const EnumName<Enum>& row : names) {
        if (row.name == name) return row.value;
    }
    return std::nullopt;
}

template <class Enum, size_t Count>
std::vector<std::string> all_names(const EnumNames<Enum, Count>& names) {
    std::vector<std::string> all;
    all.reserve(Count);
    for (const EnumName<Enum>& row : names) all.emplace_back(row.name);
    return all;
}

}  // namespace warplens
