// Splits code into declarations, and sorts them into the device's, the host's and those that either may use.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "compiler/source/outline.h"

namespace warplens {
namespace {

using Kind = Declaration::Kind;

class Splitter {
public:
    Splitter(const std::map<std::string_view, Macro>& macros, const std::set<std::string_view>& device_words)
        : macros_(macros), device_words_(device_words) {}

    void split(Tokens tokens, const std::string& scope, int depth = 0) {
        constexpr int deepest = 32;
        while (!tokens.empty()) {
            size_t length = 1;
            if (const size_t open = scope_opening(tokens); open > 0 && depth < deepest) {
                length = closing_of(tokens, open) + 1;
                std::string inner = scope;
                for (const Token& token : tokens.first(open)) {
                    if (token.kind == TokenKind::word && !among(token.text, {"namespace", "inline", "extern"}))
                        inner += std::string(token.text) + "::";
                }
                split(bracketed(tokens, open), inner, depth + 1);
            } else if (among(tokens[0].text, {"public", "private", "protected"})) {
                length = std::min<size_t>(2, tokens.size());
            } else if (!among(tokens[0].text, {";", "}"})) {
                found.push_back(read(tokens));
                found.back().scope = scope;
                length = found.back().tokens.size();
            }
            tokens = tokens.subspan(length);
        }
    }

    std::vector<Declaration> found;

private:
    /// The index of the brace of `namespace name {` or `extern "C" {`, or 0.
    static size_t scope_opening(Tokens tokens) {
        if (tokens.size() > 2 && tokens[0].text == "extern" && tokens[1].kind == TokenKind::literal &&
            tokens[2].text == "{")
            return 2;
        if (tokens[0].text != "namespace") return 0;
        const auto end =
            std::ranges::find_if(tokens, [](const Token& token) { return among(token.text, {"{", "=", ";"}); });
        return end != tokens.end() && end->text == "{" ? static_cast<size_t>(end - tokens.begin()) : 0;
    }

    static size_t skip_template_header(Tokens tokens) {
        if (tokens.size() < 2 || tokens[0].text != "template" || tokens[1].text != "<") return 0;
        int depth = 0;
        for (size_t index = 1; index + 1 < tokens.size(); ++index) {
            if (tokens[index].text == "(") index = closing_of(tokens, index);
            if (tokens[index].text == "<") ++depth;
            if (tokens[index].text == ">" && --depth == 0) return index + 1;
        }
        return 0;
    }

    /// A macro call with no semicolon, such as DEFINE_KERNEL(add, +), is a declaration by itself.
    [[nodiscard]] bool is_lone_macro(Tokens tokens, size_t close) const {
        const auto macro = macros_.find(tokens[0].text);
        if (macro == macros_.end() || macro->second.body.empty() || !among(macro->second.body.back().text, {"}", ";"}))
            return false;
        return close + 1 == tokens.size() || tokens[close + 1].text != ";";
    }

    /// The word before a bracket, looking past `<arguments>`.
    static std::string_view name_before(Tokens tokens, size_t index) {
        for (int depth = 0; index-- > 0;) {
            depth += (tokens[index].text == ">" ? 1 : 0) - (tokens[index].text == "<" ? 1 : 0);
            if (depth <= 0 && tokens[index].kind == TokenKind::word) return tokens[index].text;
        }
        return "";
    }

    /// Reads up to a semicolon or the end of a function's body, stepping over whatever is in brackets.
    Declaration read(Tokens tokens) const {
        Declaration declaration{.specifiers = skip_template_header(tokens)};
        std::set<std::string_view> words;  // Those outside brackets and initialisers, which decide its kind.
        bool in_initialiser = false;
        size_t index = declaration.specifiers;
        for (; index < tokens.size() && tokens[index].text != ";"; ++index) {
            const std::string_view text = tokens[index].text;
            const std::string_view next = index + 1 < tokens.size() ? tokens[index + 1].text : "";
            if (tokens[index].kind == TokenKind::word && !in_initialiser) words.insert(text);
            const bool before_colon = next == ":" && (index + 2 >= tokens.size() || tokens[index + 2].text != ":");
            if (tokens[index].kind == TokenKind::word && !in_initialiser && !declaration.is_function &&
                (before_colon || among(next, {"=", ";", ",", "[", "{", "final"}))) {
                declaration.names.push_back(text);
            }
            if (text == "=" && (declaration.is_function || !words.contains("operator"))) in_initialiser = true;
            if (text == "," && !declaration.is_function && !words.contains("using")) in_initialiser = false;
            if (!among(text, {"(", "[", "{"})) continue;

            const size_t open = index;
            const size_t close = closing_of(tokens, open);
            index = close;
            if (text == "(" && open == 1 && is_lone_macro(tokens, close)) break;
            if (text == "(" && !in_initialiser && !declaration.is_function)
                read_signature(tokens, open, close, declaration);
            if (text != "{" || in_initialiser) continue;
            declaration.body = bracketed(tokens, open);
            // A constructor's `: a{1}, b{2} {` has braces before its body.
            if (declaration.is_function && (close + 1 == tokens.size() || !among(tokens[close + 1].text, {",", "{"})))
                break;
        }
        declaration.tokens = tokens.first(std::min(index + 1, tokens.size()));
        classify(declaration, words, in_initialiser);
        return declaration;
    }

    /// Tells a parameter list from the brackets of an attribute, of `(*pointer)` and of `dim3 block(256)`.
    void read_signature(Tokens tokens, size_t open, size_t close, Declaration& declaration) const {
        const std::string_view name = name_before(tokens, open);
        const bool is_attribute = (name.starts_with("__") && name.ends_with("__")) ||
                                  among(name, {"alignas", "decltype", "__declspec"}) ||
                                  (macros_.contains(name) && macros_.at(name).takes_arguments && open + 1 < close &&
                                   close + 1 < tokens.size() && tokens[close + 1].kind == TokenKind::word);
        if (is_attribute) return;
        const Tokens parameters = bracketed(tokens, open);
        const bool is_pointer = parameters.size() == 2 && parameters[0].text == "*";
        declaration.names = {is_pointer ? parameters[1].text : name};
        declaration.is_function = parameters.empty() || parameters[0].kind != TokenKind::number;
        declaration.parameters = parameters;
    }

    void classify(Declaration& declaration, const std::set<std::string_view>& words, bool has_initialiser) const {
        const auto has = [&](std::initializer_list<std::string_view> some) {
            return std::ranges::any_of(some, [&](std::string_view word) { return words.contains(word); });
        };
        const bool names_type =
            has({"typedef", "using", "namespace"}) ||
            (has({"struct", "class", "union", "enum"}) && !declaration.is_function &&
             (!declaration.body.empty() || declaration.tokens.size() <= declaration.specifiers + 5));
        declaration.is_kernel = words.contains("__global__") && declaration.is_function;
        if (std::ranges::any_of(words, [&](std::string_view word) { return device_words_.contains(word); })) {
            declaration.kind = Kind::device;
        } else if (names_type || (declaration.is_function && has_initialiser && !has({"virtual"}))) {
            declaration.kind = Kind::neutral;  // The second is `= default` or `= delete`.
        } else if (declaration.is_function) {
            declaration.kind =
                has({"constexpr"}) && !has({"__host__"}) ? Kind::constexpr_function : Kind::host_function;
        } else {
            declaration.kind = has({"const", "constexpr"}) ? Kind::neutral : Kind::host_variable;
        }
        if (!has({"enum"})) return;
        for (const Token& token : declaration.body) declaration.names.push_back(token.text);
    }

    const std::map<std::string_view, Macro>& macros_;
    const std::set<std::string_view>& device_words_;
};

}  // namespace

std::vector<Declaration> Outline::declarations(Tokens tokens, const std::set<std::string_view>& device_words) const {
    Splitter splitter(macros_, device_words);
    splitter.split(tokens, "");
    return std::move(splitter.found);
}

}  // namespace warplens
