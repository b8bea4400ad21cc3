#include "compiler/source/source_terms.h"

#include <algorithm>

namespace warplens {

SourceTerms::SourceTerms(std::string_view source) : tokens_(tokenize(source)) {
    std::erase_if(tokens_, [](const Token& token) { return !token.is_code(); });
}

std::pair<size_t, size_t> SourceTerms::tokens_of(int line) const {
    const auto range = std::ranges::equal_range(tokens_, line, {}, &Token::line);
    return {range.begin() - tokens_.begin(), range.end() - tokens_.begin()};
}

std::vector<Term> SourceTerms::expression(size_t first, const Values& values) const {
    std::vector<Term> terms;
    int depth = 0;
    for (size_t index = first; index < tokens_.size(); ++index) {
        std::string text(tokens_[index].text);
        if (text == "(" || text == "[" || text == "{") ++depth;
        if (text == ")" || text == "]" || text == "}") --depth;
        if (depth < 0 || text == ";" || (depth == 0 && text == ",")) break;
        const Token& before = tokens_[index - 1];
        if (index > first && before.text.end() != tokens_[index].text.begin()) terms.push_back({" ", " "});
        for (; index + 2 < tokens_.size() && tokens_[index + 1].text == "."; index += 2)
            text += "." + std::string(tokens_[index + 2].text);
        const auto value = values.find(text);
        terms.push_back({text, value == values.end() ? text : value->second});
    }
    return terms;
}

std::vector<Term> SourceTerms::value_of(int line, std::string_view name, const Values& values) const {
    const auto [first, end] = tokens_of(line);
    for (size_t index = first; index + 1 < end; ++index) {
        if (tokens_[index].text == name && tokens_[index + 1].text == "=") return expression(index + 2, values);
    }
    return {};
}

std::vector<Term> SourceTerms::subscript(int line, std::string_view array, const Values& values) const {
    const auto [first, end] = tokens_of(line);
    std::vector<Term> found;
    for (size_t index = first; index + 1 < end; ++index) {
        if (tokens_[index].text != array || tokens_[index + 1].text != "[") continue;
        std::vector<Term> terms = expression(index + 2, values);
        if (!found.empty() && written_text(terms) != written_text(found)) return {};
        found = std::move(terms);
    }
    return found;
}

std::vector<Term> SourceTerms::condition(int line, const Values& values) const {
    const auto [first, end] = tokens_of(line);
    std::vector<size_t> starts;
    for (size_t index = first; index < end; ++index) {
        const std::string_view word = tokens_[index].text;
        if (word == "?") return {};
        if (word == "if" || word == "while") starts.push_back(index + 2);
        if (word != "for") continue;
        size_t semicolon = index;
        while (semicolon < end && tokens_[semicolon].text != ";") ++semicolon;
        starts.push_back(semicolon + 1);
    }
    return starts.size() == 1 && starts[0] < end ? expression(starts[0], values) : std::vector<Term>{};
}

bool SourceTerms::is_loop(int line) const {
    const auto [first, end] = tokens_of(line);
    return std::any_of(tokens_.data() + first, tokens_.data() + end,
                       [](const Token& token) { return token.text == "for" || token.text == "while"; });
}

std::string written_text(const std::vector<Term>& terms) {
    std::string text;
    for (const Term& term : terms) text += term.written;
    return text;
}

std::string filled_text(const std::vector<Term>& terms) {
    std::string text;
    for (const Term& term : terms) text += term.filled;
    return text;
}

}  // namespace warplens
