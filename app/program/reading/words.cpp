#include "program/reading/words.h"

#include <algorithm>
#include <cctype>

namespace warplens::host {
namespace {

constexpr size_t most_words = 200'000;
constexpr int deepest_expansion = 12;
constexpr size_t longest_name = 256;  ///< With its dots, each of which takes stack to follow.

class Expander {
public:
    Expander(const SourceSet& sources, const std::map<std::string, std::string>& defines)
        : sources_(sources), defines_(defines) {}

    void expand(WordSpan words, Words& out, int depth) {
        for (size_t index = 0; index < words.size() && ++work_ < most_words; ++index) {
            const std::string& word = words[index];
            const auto macro = sources_.macros().find(word);
            const bool called = index + 1 < words.size() && words[index + 1] == "(";
            if (const auto define = defines_.find(word); define != defines_.end()) {
                std::ranges::copy(words_of(define->second), std::back_inserter(out));
            } else if (macro == sources_.macros().end() || depth == deepest_expansion ||
                       (macro->second.takes_arguments && !called)) {
                out.push_back(word);
            } else if (macro->second.takes_arguments) {
                expand(substituted(macro->second, bracketed(words, index + 1)), out, depth + 1);
                index = closing_of(words, index + 1);
            } else {
                expand(substituted(macro->second, {}), out, depth + 1);
            }
        }
    }

private:
    static Words substituted(const Macro& macro, WordSpan arguments) {
        const std::vector<WordSpan> parts = parts_of(arguments);
        Words body;
        for (const Token& token : macro.body) {
            const auto parameter =
                static_cast<size_t>(std::ranges::find(macro.parameters, token.text) - macro.parameters.begin());
            if (body.size() > most_words) break;
            if (token.text == "__VA_ARGS__" || parameter < std::min(parts.size(), macro.parameters.size())) {
                const WordSpan argument = token.text == "__VA_ARGS__" ? arguments : parts[parameter];
                body.insert(body.end(), argument.begin(), argument.end());
            } else {
                body.emplace_back(token.text);
            }
        }
        return body;
    }

    const SourceSet& sources_;
    const std::map<std::string, std::string>& defines_;
    size_t work_ = 0;
};

bool is_number(std::string_view word) {
    if (word.starts_with('.')) word.remove_prefix(1);
    return !word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0;
}

/// Whether `next` continues `word`. Spaces do not count, which mends Visual Studio's `<< <2, 4 >> >`.
bool continues(const std::string& word, const std::string& next) {
    static const std::set<std::string> operators{"<<", "<<<", ">>", ">>>", "&&",  "||",
                                                 "::", "++",  "--", "->",  "<<=", ">>="};
    if (operators.contains(word + next) || (word == "." && is_number(next))) return true;
    const bool in_exponent = is_number(word) && !word.starts_with("0x");
    if (in_exponent && (word.ends_with('e') || word.ends_with('E'))) return next == "-" || next == "+";
    return in_exponent && (word.ends_with('-') || word.ends_with('+'));
}

/// Joins the tokens of operators, numbers and dotted names.
Words joined_up(const Words& tokens) {
    Words words;
    for (const std::string& word : tokens) {
        const size_t size = words.size();
        if (size > 0 && continues(words.back(), word)) {
            words.back() += word;
        } else if (size > 1 && is_name(word) && is_name(words[size - 2]) && words[size - 2].size() < longest_name &&
                   (words.back() == "." || words.back() == "->" || words.back() == "::")) {
            const std::string separator = words.back() == "::" ? "::" : ".";
            words.pop_back();
            words.back() = words.back() == "std" ? word : words.back().append(separator).append(word);
        } else {
            words.push_back(word);
        }
    }
    return words;
}

}  // namespace

bool mentions(WordSpan words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

bool is_assignment(std::string_view word) {
    return word.ends_with('=') && word != "==" && word != "!=" && word != "<=" && word != ">=";
}

bool is_name(std::string_view word) {
    return !word.empty() && (std::isalpha(static_cast<unsigned char>(word[0])) != 0 || word[0] == '_');
}

Words words_of(Tokens tokens, const Outline& outline, const SourceSet& sources,
               const std::map<std::string, std::string>& defines) {
    Words raw;
    for (const Token& token : tokens) {
        if (outline.is_active(token.line)) raw.emplace_back(token.text);
    }
    Words expanded;
    Expander(sources, defines).expand(raw, expanded, 0);
    return joined_up(expanded);
}

Words words_of(std::string_view text) {
    Words raw;
    for (const Token& token : tokenize(text)) {
        if (token.is_code()) raw.emplace_back(token.text);
    }
    return joined_up(raw);
}

size_t find_outside(WordSpan words, std::string_view word, size_t from) {
    for (size_t index = from; index < words.size(); ++index) {
        if (words[index] == word) return index;
        if (words[index] == "(" || words[index] == "[" || words[index] == "{") index = closing_of(words, index);
    }
    return words.size();
}

std::vector<WordSpan> parts_of(WordSpan words, std::string_view separator) {
    std::vector<WordSpan> parts;
    for (size_t start = 0; start < words.size();) {
        const size_t end = find_outside(words, separator, start);
        parts.push_back(words.subspan(start, end - start));
        start = end + 1;
    }
    return parts;
}

}  // namespace warplens::host
