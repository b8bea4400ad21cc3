#include "program/reading/value.h"
#include "program/reading/library.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace warplens::host {
namespace {

i64 whole(double number) {
    return static_cast<i64>(std::clamp(number, -9e18, 9e18));
}

Value truth(bool holds) {
    return Value::of(holds ? 1 : 0);
}

Value literal(std::string text) {
    if (text.size() == 3 && text[0] == '\'') return Value::of(text[1]);
    if (text.starts_with('\'')) return {};
    std::erase(text, '\'');
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    // Octal and binary.
    if (!hexadecimal && text.size() > 1 && text[0] == '0' && text.find_first_of("123456789") != std::string::npos &&
        text.find_first_of(".eE") == std::string::npos)
        return {};
    double number = 0;
    const char* start = text.data() + (hexadecimal ? 2 : 0);
    const auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
    if (std::from_chars(start, text.data() + text.size(), number, format).ec != std::errc{}) return {};
    return Value::of(number, !hexadecimal && text.find_first_of(".eE") != std::string::npos);
}

int precedence(const std::string& word) {
    static const std::map<std::string, int> levels{{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                                                   {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                                                   {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
    const auto level = levels.find(word);
    return level == levels.end() ? 0 : level->second;
}

double elements_a_step(const Value& pointer) {
    const double element_bytes = pointer.memory->element_bytes;
    return pointer.step_bytes > 0 && element_bytes > 0 ? pointer.step_bytes / element_bytes : 1;
}

Value combine(Value left, const std::string& sign, const Value& right) {
    if (left.memory && right.number && (sign == "+" || sign == "-")) {
        left.offset += (sign == "+" ? 1 : -1) * whole(std::fmod(*right.number * elements_a_step(left), 1e12));
        return left;
    }
    if (!left.number || !right.number) return {};
    const double a = *left.number;
    const double b = *right.number;
    const bool real = left.is_real || right.is_real;
    if ((sign == "/" || sign == "%") && b == 0) return {};
    const auto is_unsigned = [](const Value& it) { return it.type.starts_with('u') || it.type == "size_t"; };
    if (!real && (is_unsigned(left) || is_unsigned(right)) && (a < 0 || b < 0 || (sign == "-" && a < b))) return {};
    if (sign == "+" || sign == "-") return Value::of(sign == "+" ? a + b : a - b, real);
    if (sign == "*") return Value::of(a * b, real);
    if (sign == "/") return Value::of(real ? a / b : std::trunc(a / b), real);
    if (sign == "%") return Value::of(std::fmod(a, b));
    if (sign == "<<" || sign == ">>") return Value::of(std::floor(a * std::exp2(sign == "<<" ? b : -b)));
    if (sign == "&") return Value::of(static_cast<double>(whole(a) & whole(b)));
    if (sign == "|") return Value::of(static_cast<double>(whole(a) | whole(b)));
    if (sign == "^") return Value::of(static_cast<double>(whole(a) ^ whole(b)));
    if (sign == "&&") return truth(a != 0 && b != 0);
    if (sign == "||") return truth(a != 0 || b != 0);
    if (a == b) return truth(sign == "==" || sign == "<=" || sign == ">=");
    return truth(sign == "!=" || sign.starts_with(a < b ? '<' : '>'));
}

Value element_of(Value array, const Value& index) {
    if (!array.memory || !index.number) return {};
    array.offset += whole(std::fmod(*index.number * elements_a_step(array), 1e9)) * std::max<i64>(array.columns, 1);
    if (array.columns > 0) {  // The first of two subscripts gives a row.
        array.columns = 0;
        return array;
    }
    const Memory& memory = *array.memory;
    const auto known = memory.values.find(array.offset);
    if (memory.is_unknown || memory.is_guess || (known == memory.values.end() && !memory.rest)) return {};
    return converted(Value::of(known == memory.values.end() ? memory.rest.value_or(0) : known->second, true),
                     memory.element_type);
}

/// Evaluates an expression while it parses it, by precedence climbing.
class Parser {
public:
    Parser(WordSpan words, NameLookup& names, int depth) : words_(words), names_(names), depth_(depth) {}

    Value run() {
        constexpr int deepest = 40;
        constexpr size_t longest = 400;
        if (depth_ > deepest || words_.size() > longest) return {};
        if (const size_t question = find_outside(words_, "?"); question < words_.size()) {
            const size_t colon = find_outside(words_, ":", question);
            const Value condition = inner(words_.first(question));
            if (colon == words_.size() || !condition.number) return {};
            if (*condition.number != 0) return inner(words_.subspan(question + 1, colon - question - 1));
            return inner(words_.subspan(colon + 1));
        }
        const Value value = binary(1);
        return at_ == words_.size() ? value : Value{};
    }

private:
    Value inner(WordSpan words) { return Parser(words, names_, depth_ + 1).run(); }
    [[nodiscard]] std::string_view peek() const { return at_ < words_.size() ? std::string_view(words_[at_]) : ""; }
    WordSpan take_brackets() {
        const WordSpan contents = bracketed(words_, at_);
        if (at_ < words_.size()) at_ = closing_of(words_, at_) + 1;
        return contents;
    }

    /// As `a`, `*p` or `a[0]`.
    WordSpan take_operand() {
        const size_t start = at_;
        at_ = std::min(at_ + (peek() == "*" ? 2 : 1), words_.size());
        while (peek() == "[") take_brackets();
        return words_.subspan(start, std::min(at_, words_.size()) - start);
    }

    Value binary(int lowest) {
        Value left = unary();
        while (at_ < words_.size() && precedence(words_[at_]) >= lowest) {
            const std::string& sign = words_[at_++];
            left = combine(left, sign, binary(precedence(sign) + 1));
        }
        return left;
    }

    Value unary() {
        if (at_ == words_.size()) return {};
        const std::string_view word = peek();
        if (word == "-" || word == "+" || word == "!") {
            ++at_;
            return combine(Value::of(0), word == "!" ? "==" : std::string(word), unary());
        }
        if (word == "&") {
            ++at_;  // `&a[i]` is `a + i`. Any other address stands for the value that it points to.
            const size_t open = find_outside(words_, "[", at_);
            if (open != at_ + 1 || open == words_.size()) return unary();
            const Value array = names_.look_up(words_[at_++]);
            return combine(array, "+", inner(take_brackets()));
        }
        Value value = primary();
        while (peek() == "[") value = element_of(value, inner(take_brackets()));
        return value;
    }

    Value size_of(WordSpan words) {
        if (words.empty()) return {};
        if (const auto bytes = names_.size_of_type(words)) return Value::of(*bytes);
        const Value variable = names_.look_up(words[words[0] == "*" && words.size() > 1 ? 1 : 0]);
        if (words.size() == 1 && variable.memory) {
            if (variable.is_array) return {.number = variable.memory->bytes};
            return variable.memory->is_vector ? Value{} : Value::of(sizeof(void*));
        }
        // It may be a pointer that has no memory yet.
        if (words.size() == 1 && !variable.number && variable.members.empty()) return {};
        return {.number = names_.size_of_type(Words{variable.type})};
    }

    Value cast(Value value, WordSpan type) {
        if (type.empty()) return value;
        if (value.memory && type.back() == "*")
            value.step_bytes = names_.size_of_type(type.first(type.size() - 1)).value_or(0);
        return converted(value, type_name(type));
    }

    Value primary() {
        if (peek() == "(") {
            const WordSpan contents = take_brackets();
            const bool is_cast = !contents.empty() && (contents.back() == "*" || names_.size_of_type(contents));
            return is_cast ? cast(unary(), contents) : inner(contents);
        }
        const std::string& word = words_[at_++];
        if (!is_name(word)) return literal(word);
        if (word == "true" || word == "false") return truth(word == "true");
        if (word == "sizeof") return size_of(peek() == "(" ? take_brackets() : take_operand());
        if (word.ends_with("_cast") && peek() == "<") {
            const size_t start = at_ + 1;
            at_ = find_outside(words_, "(", at_);
            const WordSpan type = words_.subspan(start, std::max(at_ - 1, start) - start);
            return cast(inner(take_brackets()), type);
        }
        if (peek() != "(" && peek() != "{") return names_.look_up(word);
        const WordSpan arguments = take_brackets();
        const bool is_cast = names_.size_of_type(Words{word}) && word != "dim3" && parts_of(arguments).size() == 1;
        return is_cast ? converted(inner(arguments), word) : names_.call(word, parts_of(arguments));
    }

    WordSpan words_;
    NameLookup& names_;
    int depth_;
    size_t at_ = 0;
};

}  // namespace

Value& Value::member(const std::string& path) {
    const size_t dot = path.find('.');
    const std::string name = path.substr(0, dot);
    const auto index = static_cast<size_t>(std::ranges::find(member_names, name) - member_names.begin());
    if (index == members.size()) member_names.push_back(name);
    Value& value = index == members.size() ? members.emplace_back() : members[index];
    return dot == std::string::npos ? value : value.member(path.substr(dot + 1));
}

bool Value::holds_guess() const {
    return is_guess || std::ranges::any_of(members, &Value::holds_guess);
}

size_t Value::member_count() const {
    size_t count = members.size();
    for (const Value& value : members) count += value.member_count();
    return count;
}

Value Value::member_or_nothing(const std::string& path) const {
    const size_t dot = path.find('.');
    const auto index = static_cast<size_t>(std::ranges::find(member_names, path.substr(0, dot)) - member_names.begin());
    if (index == members.size()) return {};
    return dot == std::string::npos ? members[index] : members[index].member_or_nothing(path.substr(dot + 1));
}

Value converted(Value value, std::string_view type) {
    const std::optional<double> bytes = size_of_built_in(Words{std::string(type)});
    if (!value.number || !bytes || type == "*") return value;
    double& number = *value.number;
    value.is_real = type == "float" || type == "double";
    if (type == "float" && number == std::trunc(number) && std::abs(number) < 1e38) number = static_cast<float>(number);
    if (value.is_real) return value;

    number = type == "bool" ? static_cast<double>(number != 0) : std::trunc(number);
    const double range = std::exp2(8 * *bytes);
    const double lowest = type.starts_with('u') || type == "size_t" ? 0 : -range / 2;
    if (number < lowest || number >= lowest + range) value.number.reset();
    return value;
}

Value evaluate(WordSpan expression, NameLookup& names) {
    const Value value = Parser(expression, names, 0).run();
    return value.number && !std::isfinite(*value.number) ? Value{} : value;
}

}  // namespace warplens::host
