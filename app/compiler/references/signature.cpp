#include "compiler/references/signature.h"

#include <algorithm>
#include <functional>
#include <regex>

#include "base/text.h"
#include "core/measure.h"

namespace warplens {
namespace {

bool has_token(Tokens tokens, std::string_view text) {
    return std::ranges::count(tokens, text, &Token::text) > 0;
}

/// What lies between the commas that are in no brackets.
std::vector<Tokens> between_commas(Tokens tokens) {
    std::vector<Tokens> parts;
    size_t start = 0;
    int angles = 0;
    for (size_t at = 0; at <= tokens.size() && !tokens.empty(); ++at) {
        const std::string_view text = at < tokens.size() ? tokens[at].text : "";
        if (text == "(" || text == "[" || text == "{") at = closing_of(tokens, at);
        angles += static_cast<int>(text == "<") - static_cast<int>(text == ">");
        if (!text.empty() && (text != "," || angles > 0)) continue;
        if (at > start) parts.push_back(tokens.subspan(start, at - start));
        start = at + 1;
    }
    return parts;
}

std::string plain_type(const std::vector<std::string_view>& words) {
    static const std::map<std::string_view, std::string_view> aliases{
        {"uint8_t", "char"}, {"int8_t", "char"},   {"uchar", "char"},   {"uint16_t", "short"}, {"int16_t", "short"},
        {"ushort", "short"}, {"uint32_t", "int"},  {"int32_t", "int"},  {"uint", "int"},       {"unsigned", "int"},
        {"signed", "int"},   {"uint64_t", "long"}, {"int64_t", "long"}, {"size_t", "long"}};
    for (const std::string_view word : {"double", "long", "short"}) {
        if (std::ranges::count(words, word) > 0) return std::string(word);
    }
    if (words.empty()) return "";
    return std::string(aliases.contains(words.back()) ? aliases.at(words.back()) : words.back());
}

DeclaredParameter read_parameter(Tokens tokens) {
    static const std::set<std::string_view> qualifiers{"const",        "volatile",  "__restrict__", "__restrict",
                                                       "struct",       "std",       "vector",       "static",
                                                       "__constant__", "__device__"};
    const auto end = std::ranges::find_if(tokens, [](const Token& it) { return it.text == "=" || it.text == "["; });
    const Tokens head(tokens.begin(), end);
    std::vector<std::string_view> words;
    for (const Token& token : head) {
        if (token.kind == TokenKind::word && !qualifiers.contains(token.text)) words.push_back(token.text);
    }
    DeclaredParameter parameter{.has_default = has_token(tokens, "=")};
    if (words.size() > 1) {
        parameter.name = words.back();
        words.pop_back();
    }
    parameter.type = plain_type(words);
    parameter.is_array = has_token(head, "*") || has_token(head, "vector") ||
                         (end != tokens.end() && end->text == "[") ||
                         (has_token(head, "&") && !has_token(head, "const"));
    return parameter;
}

/// Whether the body shows a store through that name, by an operator or by a call such as atomicAdd.
bool stores_through(Tokens body, std::string_view name) {
    static const std::regex storing("[-+*/%&|^]?=|atomic.*|memset|memcpy|fill|assign");
    const auto text = [&](size_t at) { return at < body.size() ? std::string(body[at].text) : ""; };
    for (size_t at = 0; at < body.size(); ++at) {
        if (body[at].text != name) continue;
        size_t end = at + 1;
        while (text(end) == "[" || text(end) == ".") end = text(end) == "." ? end + 2 : closing_of(body, end) + 1;
        if (text(end) == ")" && text(at - 1) == "*") ++end;
        const bool steps = (text(end) == "+" && text(end + 1) == "+") || (text(at - 1) == "+" && text(at - 2) == "+");
        const size_t opening = text(at - 1) == "&" ? at - 2 : at - 1;
        if (steps || std::regex_match(text(end), storing) ||
            (text(opening) == "(" && text(opening - 1).size() > 2 && std::regex_match(text(opening - 1), storing)))
            return true;
    }
    return false;
}

/// h_in, d_in, in_h, hostIn and dev_in are all "in".
std::string without_side(const std::string& name) {
    static const std::regex side("^([hdg]_|host_?|dev(ice)?_?|cpu_?|gpu_?)(?=.)|_([hd]|host|dev|cpu|gpu)$");
    return std::regex_replace(lower_case(name), side, "");
}

bool may_take(const DeclaredParameter& wanted, const DeclaredParameter& given) {
    const auto is_real = [](const std::string& type) { return type == "float" || type == "double"; };
    if (wanted.is_array != given.is_array) return false;
    if (wanted.type == given.type || wanted.type.empty() || given.type.empty()) return true;
    return (wanted.is_whole_number() && given.is_whole_number()) ||
           (!wanted.is_array && is_real(wanted.type) && is_real(given.type));
}

}  // namespace

std::vector<DeclaredParameter> parameters_of(const Declaration& function) {
    std::vector<DeclaredParameter> parameters;
    for (const Tokens part : between_commas(function.parameters)) {
        DeclaredParameter& parameter = parameters.emplace_back(read_parameter(part));
        if (has_token(function.tokens.first(function.specifiers), parameter.type)) parameter.type.clear();
        parameter.is_written =
            parameter.is_array && part[0].text != "const" && stores_through(function.body, parameter.name);
    }
    return parameters;
}

DeclaredParameter variable_of(const Declaration& variable) {
    return read_parameter(variable.tokens);
}

bool returns_value(const Declaration& function) {
    return !has_token({function.tokens.data() + function.specifiers, function.parameters.data()}, "void");
}

std::optional<std::vector<Partner>> match_parameters(const std::vector<DeclaredParameter>& wanted,
                                                     const std::vector<DeclaredParameter>& given) {
    // As `cols` and `w`, where no other number of either is a width too.
    const auto measure_alike = [&](const DeclaredParameter& one, const DeclaredParameter& other) {
        const auto measure_of = [](const DeclaredParameter& it) {
            return it.is_array ? std::nullopt : measure_named(it.name);
        };
        const std::optional<Measure> measure = measure_of(one);
        const bool is_plane = std::ranges::count_if(wanted, &DeclaredParameter::is_whole_number) < 3 ||
                              std::ranges::count(wanted, Measure::width, measure_of) == 1;
        return measure && measure != Measure::count && is_plane && measure == measure_of(other) &&
               std::ranges::count(wanted, measure, measure_of) == 1 &&
               std::ranges::count(given, measure, measure_of) == 1;
    };
    using Likeness = std::function<bool(const DeclaredParameter&, const DeclaredParameter&)>;
    constexpr size_t sure_likenesses = 3;
    const std::array<Likeness, 5> likenesses{
        [](const auto& one, const auto& other) { return one.name == other.name && one.is_written == other.is_written; },
        [](const auto& one, const auto& other) {
            return one.is_written == other.is_written && without_side(one.name) == without_side(other.name);
        },
        measure_alike, [](const auto& one, const auto& other) { return one.is_written == other.is_written; },
        [](const auto& /*one*/, const auto& /*other*/) { return true; }};
    std::vector<Partner> partners(wanted.size(), {given.size()});
    for (size_t likeness = 0; likeness < likenesses.size(); ++likeness) {
        for (size_t place = 0; place < wanted.size(); ++place) {
            for (size_t other = 0; other < given.size() && partners[place].place == given.size(); ++other) {
                const bool is_free = std::ranges::count(partners, other, &Partner::place) == 0;
                if (is_free && may_take(wanted[place], given[other]) &&
                    likenesses.at(likeness)(wanted[place], given[other]))
                    partners[place] = {other, likeness < sure_likenesses};
            }
        }
    }
    partners.erase(std::ranges::find(partners, given.size(), &Partner::place), partners.end());
    if (partners.size() < wanted.size() && !wanted[partners.size()].has_default) return std::nullopt;
    return partners;
}

}  // namespace warplens
