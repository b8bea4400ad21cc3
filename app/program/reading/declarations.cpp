#include "program/reading/declarations.h"

#include "program/reading/library.h"

namespace warplens::host {
namespace {

/// Absent for a vector type.
std::optional<Scalar> scalar_of(WordSpan type) {
    const std::string name = type_name(type);
    if (name == "float") return Scalar::f32;
    if (name == "double") return Scalar::f64;
    if (std::isdigit(static_cast<u8>(name.back())) != 0) return std::nullopt;
    return integer_type(static_cast<u32>(size_of_built_in(type).value()), !name.starts_with('u') && name != "size_t");
}

}  // namespace

std::map<std::string, std::optional<Scalar>> declared_types(std::string_view text) {
    const Words all = words_of(text);
    const auto is_type = [](const std::string& word) { return word != "*" && size_of_built_in({&word, 1}); };
    std::map<std::string, std::optional<Scalar>> types;
    for (auto start = std::ranges::find_if(all, is_type); start != all.end();) {
        const auto end = std::find_if_not(start, all.end(), is_type);
        const std::optional<Scalar> type = scalar_of({start, end});
        WordSpan rest(end, std::find(end, all.end(), ";"));
        for (const WordSpan declarator : parts_of(rest)) {
            const auto name = std::ranges::find_if(
                declarator, [](const std::string& word) { return word != "*" && word != "const"; });
            // In a list of parameters, the next one has a type of its own.
            if (name == declarator.end() || !is_name(*name) || is_type(*name)) break;
            if (types.try_emplace(*name, type).first->second != type) types[*name].reset();
        }
        start = std::find_if(end, all.end(), is_type);
    }
    return types;
}

}  // namespace warplens::host
