#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "compiler/source/tokens.h"

/// The top-level shape of a CUDA file, found without compiling it. Everything here points into the file's text.
namespace warplens {

struct Directive {
    std::string_view name;     ///< "include", "define".
    std::vector<Token> words;  ///< What follows the name.
    std::string_view text;     ///< All of it, from the #.
    int line = 0;
};

struct Macro {
    bool takes_arguments = false;
    std::vector<std::string_view> parameters;
    std::vector<Token> body;
};

struct Declaration {
    enum class Kind : u8 {
        device,  ///< Has an execution or memory space of the device.
        host_function,
        host_variable,
        constexpr_function,
        neutral,  ///< A type, an alias or a constant, which either side may use.
    };
    Kind kind = Kind::neutral;
    Tokens tokens;
    Tokens parameters;      ///< Of a function, without their brackets.
    Tokens body;            ///< Of a function, struct or enum, without its braces.
    size_t specifiers = 0;  ///< The first token after any template header.
    std::vector<std::string_view> names;
    std::string scope;  ///< "outer::inner::"
    bool is_function = false;
    bool is_kernel = false;
};

class Outline {
public:
    explicit Outline(std::string_view source);
    Outline(const Outline&) = delete;
    Outline& operator=(const Outline&) = delete;

    [[nodiscard]] Tokens code() const { return code_; }
    [[nodiscard]] const std::vector<Directive>& directives() const { return directives_; }
    /// As the first branch of each #if that seems to hold defines them.
    [[nodiscard]] const std::map<std::string_view, Macro>& macros() const { return macros_; }
    [[nodiscard]] const std::set<std::string_view>& namespaces() const { return namespaces_; }
    /// Whether the line seems to survive the #if directives around it.
    [[nodiscard]] bool is_active(int line) const;

    /// The declarations in code(), or in the body of a struct. `device_words` are the words that make one the device's:
    /// CUDA's own, and macros that hold one.
    [[nodiscard]] std::vector<Declaration> declarations(Tokens tokens,
                                                        const std::set<std::string_view>& device_words) const;

private:
    void follow_conditions();

    std::vector<Token> code_;
    std::vector<Directive> directives_;
    std::map<std::string_view, Macro> macros_;
    std::set<std::string_view> namespaces_;
    std::map<int, bool> active_from_;
};

/// The index of the bracket that closes the one at `open`, or the last index when none does.
template <class Item>
size_t closing_of(std::span<const Item> items, size_t open) {
    int depth = 0;
    for (size_t index = open; index < items.size(); ++index) {
        const std::string_view text(items[index]);
        if (text == "(" || text == "[" || text == "{") ++depth;
        if ((text == ")" || text == "]" || text == "}") && --depth <= 0) return index;
    }
    return items.size() - 1;
}

/// What lies between the bracket at `open` and its partner.
template <class Item>
std::span<const Item> bracketed(std::span<const Item> items, size_t open) {
    if (open >= items.size()) return {};
    const size_t close = closing_of(items, open);
    return items.subspan(open + 1, close > open ? close - open - 1 : 0);
}

}  // namespace warplens
