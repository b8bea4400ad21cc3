#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <string_view>

/// Text is written in English where it is used, and that English is its key in each other language's catalogue.
/// A test finds every `tr`, `phrase`, `counted` and `tr_count` in the source, so their texts must be literals.
namespace warplens {

using Catalogue = std::map<std::string, std::string, std::less<>>;

/// Null for English. The catalogue must outlive all threads.
void use_catalogue(const Catalogue* catalogue);

/// The English itself when the catalogue lacks it.
std::string_view translated(std::string_view english);

/// Marks a text that is passed to `translated` later.
constexpr const char* phrase(const char* english) {
    return english;
}

/// Translates, then formats. A translation may reorder the values with {0}, {1}, and leave some out.
template <class... Values>
std::string tr(fmt::format_string<const Values&...> english, const Values&... values) {
    const fmt::string_view key = english.get();
    return fmt::vformat(translated({key.data(), key.size()}), fmt::make_format_args(values...));
}

}  // namespace warplens
