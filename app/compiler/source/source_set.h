#pragma once

#include <list>

#include "base/text.h"
#include "compiler/source/outline.h"
#include "core/code.h"

namespace warplens {

/// Undoes what web pages and notebooks do to code: odd spaces, curly quotes, dashes, fences, line numbers,
/// and %% or ! lines.
/// Every line keeps its number, and strings and comments keep their text.
std::string tidy_source(std::string_view source);

/// A program's file and its headers, tidied and outlined.
class SourceSet {
public:
    struct File {
        File(std::string file_name, std::string_view source);
        std::string name;
        std::string text;
        Outline outline;
        std::vector<Declaration> declarations;
    };

    explicit SourceSet(const Code& code);

    /// The headers, then the program's own file.
    [[nodiscard]] const std::list<File>& files() const { return files_; }
    [[nodiscard]] const std::map<std::string_view, Macro>& macros() const { return macros_; }
    [[nodiscard]] const std::set<std::string_view>& device_words() const { return device_words_; }

private:
    std::list<File> files_;
    std::map<std::string_view, Macro> macros_;
    std::set<std::string_view> device_words_{"__global__", "__device__", "__constant__", "__shared__", "__managed__"};
};

/// The header that an #include names; empty when a macro names it.
std::string included_name(const Directive& include);

}  // namespace warplens
