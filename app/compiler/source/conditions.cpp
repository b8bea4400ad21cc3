#include "compiler/source/conditions.h"

#include <algorithm>

#include <functional>
#include "base/text.h"
#include "compiler/source/outline.h"
#include "core/limits.h"

namespace warplens {
namespace {

using Joint = SourceCondition::Kind;

/// The code, with && and its kin as one token each. The angles of casts and templates are marked as literals, so that
/// they are not taken for comparisons.
std::vector<Token> operators_of(std::string_view source) {
    std::vector<Token> tokens;
    for (const Token& token : tokenize(source)) {
        if (!token.is_code()) continue;
        const bool touches = !tokens.empty() && tokens.back().text.end() == token.text.begin();
        const std::string_view both = touches ? std::string_view(tokens.back().text.begin(), token.text.end()) : "";
        if (among(both, {"&&", "||", "<<", ">>", "->", "<<=", ">>=", "::"})) {
            tokens.back().text = both;
        } else {
            tokens.push_back(token);
        }
    }
    for (size_t open = 1; open < tokens.size(); ++open) {
        if (tokens[open].text != "<") continue;
        size_t close = open + 1;
        while (close < tokens.size() &&
               (tokens[close].kind != TokenKind::symbol || among(tokens[close].text, {"*", ",", "::"})))
            ++close;
        if (close < tokens.size() && tokens[close].text == ">")
            tokens[open].kind = tokens[close].kind = TokenKind::literal;
    }
    return tokens;
}

bool compares(const Token& token) {
    return token.kind == TokenKind::symbol && among(token.text, {"<", ">", "<=", ">=", "==", "!="});
}

/// Whether the token cannot be a part of a condition.
bool ends_condition(const Token& token) {
    return among(token.text, {"(", ")", "[", "]", "{", "}", ",", ";", "?", ":", "return", "else", "do"}) ||
           (token.kind == TokenKind::symbol && token.text.ends_with('=') && !compares(token));
}

bool ends_comparison(const Token& token) {
    return ends_condition(token) || compares(token) || among(token.text, {"&&", "||", "&", "|", "^"});
}

/// The tokens around an operator, up to those that end its operands.
Tokens operands_around(Tokens tokens, size_t sign, bool (*ends)(const Token&)) {
    size_t end = sign + 1;
    for (; end < tokens.size(); ++end) {
        if (among(tokens[end].text, {"(", "["})) {
            end = closing_of(tokens, end);
        } else if (ends(tokens[end])) {
            break;
        }
    }
    size_t first = sign;
    while (first > 0 && (among(tokens[first - 1].text, {")", "]"}) || !ends(tokens[first - 1]))) {
        size_t before = first - 1;
        for (int depth = 0; before > 0; --before) {
            depth += static_cast<int>(among(tokens[before].text, {")", "]"})) -
                     static_cast<int>(among(tokens[before].text, {"(", "["}));
            if (depth <= 0) break;
        }
        if (before > 0 && among(tokens[before - 1].text, {"if", "while", "for"})) break;
        first = before;
    }
    return tokens.subspan(first, end - first);
}

std::string_view text_of(Tokens tokens) {
    return {tokens.front().text.begin(), tokens.back().text.end()};
}

/// The places of the tokens that are in no brackets.
std::vector<size_t> outermost(Tokens tokens, const std::function<bool(const Token&)>& is_wanted) {
    std::vector<size_t> places;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (is_wanted(tokens[at])) places.push_back(at);
        if (among(tokens[at].text, {"(", "["})) at = closing_of(tokens, at);
    }
    return places;
}

SourceCondition read_condition(Tokens tokens, u32 depth = 0) {
    if (tokens.empty() || depth > limits::bracket_depth) return {};
    const bool is_bracketed = tokens.size() > 2 && tokens[0].text == "(" && closing_of(tokens, 0) + 1 == tokens.size();
    if (is_bracketed) return read_condition(bracketed(tokens, 0), depth + 1);
    if (!outermost(tokens, [](const Token& it) { return among(it.text, {"?", "=", ","}); }).empty()) return {};
    for (const auto& [sign, kind] : {std::pair{"||", Joint::any}, {"&&", Joint::all}}) {
        std::vector<size_t> places = outermost(tokens, [&](const Token& it) { return it.text == sign; });
        if (places.empty()) continue;
        places.push_back(tokens.size());
        SourceCondition condition{kind, text_of(tokens)};
        for (size_t start = 0; const size_t end : places) {
            condition.parts.push_back(read_condition(tokens.subspan(start, end - start), depth + 1));
            start = end + 1;
        }
        return condition;
    }
    const std::vector<size_t> signs = outermost(tokens, compares);
    if (signs.size() == 1 && operands_around(tokens, signs[0], ends_comparison).size() == tokens.size())
        return {Joint::comparison, text_of(tokens), tokens[signs[0]].text};
    if (!signs.empty()) return {};
    if (tokens[0].text != "!") return {Joint::comparison, text_of(tokens), "!="};
    return {Joint::negation, text_of(tokens), "", {read_condition(tokens.subspan(1), depth + 1)}};
}

void add_once(std::vector<SourceCondition>& known, const SourceCondition& condition) {
    const auto is_same = [&](const SourceCondition& it) {
        return it.text.data() == condition.text.data() && it.text.size() == condition.text.size();
    };
    if (std::ranges::none_of(known, is_same)) known.push_back(condition);
}

void add_with_parts(SourceStatement& statement, const SourceCondition& condition) {
    if (condition.kind != Joint::unknown)
        add_once(condition.kind == Joint::comparison ? statement.comparisons : statement.joined, condition);
    for (const SourceCondition& part : condition.parts) add_with_parts(statement, part);
}

SourceStatement read_statement(Tokens tokens) {
    SourceStatement statement{tokens.front().line, tokens.back().line};
    for (size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view text = tokens[at].text;
        if (compares(tokens[at]))
            add_once(statement.comparisons,
                     {Joint::comparison, text_of(operands_around(tokens, at, ends_comparison)), text});
        if (among(text, {"&&", "||", "?"})) {
            const Tokens around = operands_around(tokens, at, ends_condition);
            add_with_parts(statement, read_condition(text == "?" ? Tokens(around.data(), &tokens[at]) : around));
        }
        if (among(text, {"if", "while"}) && at + 1 < tokens.size() && tokens[at + 1].text == "(")
            add_with_parts(statement, read_condition(bracketed(tokens, at + 1)));
    }
    std::ranges::stable_sort(statement.comparisons, {}, [](const SourceCondition& it) { return it.text.end(); });
    return statement;
}

}  // namespace

std::vector<SourceStatement> conditions_in(std::string_view source) {
    // A longer one is a table or generated code, and would take long to read.
    constexpr size_t most_tokens = 600;
    const std::vector<Token> tokens = operators_of(source);
    std::vector<SourceStatement> statements;
    for (size_t first = 0, end = 1; end <= tokens.size(); ++end) {
        const bool ends_line = end == tokens.size() || tokens[end].line > tokens[end - 1].line;
        const bool ends_statement =
            among(tokens[end - 1].text, {";", "{", "}"}) || tokens[first].kind == TokenKind::directive;
        if (!ends_line || (!ends_statement && end < tokens.size())) continue;
        SourceStatement statement =
            end - first > most_tokens ? SourceStatement() : read_statement(Tokens(tokens).subspan(first, end - first));
        if (!statement.comparisons.empty()) statements.push_back(std::move(statement));
        first = end;
    }
    return statements;
}

}  // namespace warplens
