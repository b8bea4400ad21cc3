// Directives and macros. declarations.cpp has the rest of Outline.
#include "compiler/source/outline.h"

#include <algorithm>

namespace warplens {
namespace {

/// Reads the directive at `index`, and leaves `index` on its last token.
Directive read_directive(const std::vector<Token>& tokens, size_t& index) {
    Directive directive{.name = tokens[index].text.substr(1), .line = tokens[index].line};
    const char* start = tokens[index].text.data();
    int last_line = directive.line;
    while (index + 1 < tokens.size() && tokens[index + 1].line <= last_line) {
        const Token& token = tokens[++index];
        if (token.text == "\\") {
            last_line = token.line + 1;
        } else if (token.is_code() && directive.name.empty()) {
            directive.name = token.text;
        } else if (token.is_code()) {
            directive.words.push_back(token);
        }
    }
    const std::string_view last = directive.words.empty() ? directive.name : directive.words.back().text;
    directive.text = std::string_view(start, last.data() + last.size());
    return directive;
}

Macro read_macro(const std::vector<Token>& words) {
    // Only a bracket that touches the name starts a parameter list.
    Macro macro{.takes_arguments =
                    words.size() > 1 && words[1].text == "(" && words[1].text.begin() == words[0].text.end()};
    size_t index = 1;
    while (macro.takes_arguments && index < words.size()) {
        const Token& word = words[index++];
        if (word.text == ")") break;
        if (word.kind == TokenKind::word) macro.parameters.push_back(word.text);
    }
    macro.body.assign(words.begin() + static_cast<i64>(index), words.end());
    return macro;
}

}  // namespace

Outline::Outline(std::string_view source) {
    const std::vector<Token> tokens = tokenize(source);
    for (size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (token.kind == TokenKind::directive && (code_.empty() || code_.back().line < token.line)) {
            directives_.push_back(read_directive(tokens, index));
        } else if (token.is_code()) {
            if (!code_.empty() && code_.back().text == "namespace" &&
                (code_.size() < 2 || code_[code_.size() - 2].text != "using"))
                namespaces_.insert(token.text);
            code_.push_back(token);
        }
    }
    follow_conditions();
}

void Outline::follow_conditions() {
    static const std::set<std::string_view> built_in{"__cplusplus",   "__linux__", "__linux",
                                                     "__gnu_linux__", "__unix__",  "__unix",
                                                     "__x86_64__",    "__GNUC__",  "__NVCC__"};
    // A guess from the condition's first name or number. Of the operators, only a leading ! counts.
    const auto holds = [&](const Directive& directive) {
        const std::vector<Token>& words = directive.words;
        const auto name = std::ranges::find_if(
            words, [](const Token& word) { return word.kind != TokenKind::symbol && word.text != "defined"; });
        if (name == words.end()) return true;
        const auto macro = macros_.find(name->text);
        bool value = macro != macros_.end() || name->text.starts_with("__CUDA") || built_in.contains(name->text);
        if (name->kind == TokenKind::number) value = name->text != "0";
        if (words.size() == 1 && !directive.name.ends_with("def") && macro != macros_.end())
            value = macro->second.body.empty() || macro->second.body[0].text != "0";
        return value != (directive.name == "ifndef" || words[0].text == "!");
    };
    struct Branch {
        bool active;
        bool taken;  ///< No later branch of this #if can be active.
    };
    std::vector<Branch> open{{true, true}};
    for (const Directive& directive : directives_) {
        if (directive.name.starts_with("if")) open.push_back({false, !open.back().active});
        if (directive.name == "endif" && open.size() > 1) open.pop_back();
        if ((directive.name.starts_with("if") || directive.name.starts_with("el")) && open.size() > 1) {
            open.back().active = !open.back().taken && holds(directive);
            open.back().taken |= open.back().active;
        }
        active_from_[directive.line] = open.back().active;
        if (directive.name == "define" && open.back().active && !directive.words.empty())
            macros_.try_emplace(directive.words[0].text, read_macro(directive.words));
    }
}

bool Outline::is_active(int line) const {
    const auto next = active_from_.upper_bound(line);
    return next == active_from_.begin() || std::prev(next)->second;
}

}  // namespace warplens
