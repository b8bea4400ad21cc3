// What the Walker does about code that it does not follow: the values that such code touches become guesses.
#include "program/reading/walker.h"

namespace warplens::host {

void Walker::doubt(const std::string& name) {
    if (!is_name(name)) return;
    Value& value = variable(name);
    value.is_guess |= !value.is_const;
}

bool Walker::gives_up_on(WordSpan words) {
    constexpr int deepest_nesting = 80;
    if (nesting_ <= deepest_nesting) return false;
    for (const std::string& word : words) {
        doubt(word);
        if (is_name(word) && variable(word).memory) variable(word).memory->is_guess = true;
    }
    return true;
}

Value Walker::guess_input() {
    saw_guess_ = true;
    return {.number = guessed_inputs_.at(inputs_++ % guessed_inputs_.size()), .is_guess = true};
}

void Walker::read_input(const std::string& name) {
    if (const Value before = variable(name); before.memory) {
        before.memory->is_unknown = true;
    } else if (!before.is_const) {
        Value input =
            before.type == "float" || before.type == "double" ? Value{} : converted(guess_input(), before.type);
        input.type = before.type;
        variable(name) = input;
    }
}

void Walker::doubt_side_effects(WordSpan words) {
    int depth = 0;
    bool reads_stream = false;
    for (size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        const std::string before = at > 0 ? words[at - 1] : "";
        const std::string after = at + 1 < words.size() ? words[at + 1] : "";
        depth +=
            (word == "(" || word == "[" || word == "{" ? 1 : 0) - (word == ")" || word == "]" || word == "}" ? 1 : 0);
        const bool steps = word == "++" || word == "--";
        if (steps || (depth > 0 && is_assignment(word))) {
            doubt(before);
            if (steps) doubt(after);
            // An element changes, as in a[i]++.
            for (size_t name = 0; name + 1 < words.size() && (before == "]" || steps); ++name) {
                const bool is_target =
                    words[name + 1] == "[" && (name == at + 1 || closing_of(words, name + 1) + 1 == at);
                if (is_target && is_name(words[name]) && variable(words[name]).memory)
                    variable(words[name]).memory->is_unknown = true;
            }
        }
        // A pointer or a reference to it may change it at any time.
        if (word == "&" && before == "=" && !variable(after).memory) doubt(after);
        if (word == "=" && at > 1 && words[at - 2] == "&" && !mentions(words, "const")) doubt(after);
        if (word == ">>" && at == 1) reads_stream = !variable(before).number;
        if (word == ">>" && reads_stream && is_name(after)) read_input(after);
    }
}

void Walker::doubt_arguments(const std::string& function, const std::vector<WordSpan>& arguments) {
    static const std::set<std::string> by_value{
        "abs",  "fabs", "fabsf", "fread", "fwrite", "putchar", "srand",      "snprintf", "sprintf", "to_string", "exp",
        "expf", "log",  "logf",  "round", "sizeof", "memcmp",  "generate_n", "copy_n",   "setw",    "realloc"};
    if (const size_t dot = function.rfind('.'); dot != std::string::npos) doubt(function.substr(0, dot));
    for (const WordSpan argument : arguments) {
        if (argument.size() == 2 && argument[0] == "&") {
            if (function.ends_with("scanf") || function == "scanf_s") {
                read_input(argument[1]);
            } else {
                variable(argument[1]) = {.type = variable(argument[1]).type};
            }
        } else if (argument.size() == 1 && !by_value.contains(function) && !function.starts_with("cu")) {
            // It may take a reference.
            if (!variable(argument[0]).memory || function == "swap") doubt(argument[0]);
        }
    }
}

}  // namespace warplens::host
