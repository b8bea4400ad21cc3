#include "compiler/source/source_set.h"

#include <algorithm>

namespace warplens {

SourceSet::File::File(std::string file_name, std::string_view source)
    : name(std::move(file_name)), text(tidy_source(source)), outline(text) {}

SourceSet::SourceSet(const Code& code) {
    for (const auto& [name, text] : code.headers) files_.emplace_back(name, text);
    files_.emplace_back(code.file_name, code.text);
    for (const File& file : files_) macros_.insert(file.outline.macros().begin(), file.outline.macros().end());

    // A macro that expands to a device word is one too, and may be used in another macro.
    constexpr int deepest_nesting = 4;
    for (int round = 0; round < deepest_nesting; ++round) {
        for (const auto& [name, macro] : macros_) {
            if (std::ranges::any_of(macro.body, [&](const Token& token) { return device_words_.contains(token.text); }))
                device_words_.insert(name);
        }
    }
    for (File& file : files_) file.declarations = file.outline.declarations(file.outline.code(), device_words_);
}

std::string included_name(const Directive& include) {
    const size_t open = include.text.find_first_of("\"<");
    const size_t close = open == std::string_view::npos ? open : include.text.find_first_of("\">", open + 1);
    if (close == std::string_view::npos) return "";
    const std::string_view name = include.text.substr(open + 1, close - open - 1);
    return std::string(name.starts_with("./") ? name.substr(2) : name);
}

}  // namespace warplens
