#include "core/measure.h"

#include <regex>

#include "base/text.h"

namespace warplens {

std::optional<Measure> measure_named(const std::string& path) {
    static const std::regex word("[A-Z]?[a-z]{1,20}|[A-Z]{1,20}");
    static const std::array<std::pair<std::regex, Measure>, 6> measures{
        {{std::regex("(n|num)?channels?|ch|bpp"), Measure::channels},
         {std::regex("w|nx|.*width|(n|num)?col(umn)?s?"), Measure::width},
         {std::regex("h|ny|m|.*height|(n|num)?rows?"), Measure::height},
         {std::regex("nz|depth"), Measure::depth},
         {std::regex("n|.*(size|count|len|num|dim|elem).*"), Measure::count},
         {std::regex("n?pixels"), Measure::count}}};
    const std::string name = path.substr(path.find_last_of('.') + 1);
    for (const auto& [words, measure] : measures) {
        for (std::sregex_iterator it(name.begin(), name.end(), word); it != std::sregex_iterator(); ++it) {
            const bool is_whole = it->length() > 2 || it->length() == std::ssize(name);
            if (is_whole && std::regex_match(lower_case(it->str()), words)) return measure;
        }
    }
    return std::nullopt;
}

}  // namespace warplens
