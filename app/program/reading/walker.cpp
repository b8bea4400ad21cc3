#include "program/reading/walker.h"

#include <algorithm>

#include "program/reading/library.h"

namespace warplens::host {
namespace {

constexpr u64 most_work = 120'000;
constexpr u64 iterations_followed = 4200;

/// Whether a loop's body may do in some iteration what its first thousands and its last do not show.
bool may_break_pattern(WordSpan body) {
    static const Words irregular{
        "if", "?", "<", ">", "<=", ">=", "==", "!=", "!", "/", ">>", "&", "|", "^", "min", "max"};
    return std::ranges::find_first_of(body, irregular) != body.end();
}

/// Tutorials print the host's lines in no function. A call, a launch and `dim3 grid(n / 16)` look like prototypes.
bool is_loose_statement(const Declaration& declaration) {
    if (!declaration.is_function || declaration.body.data() != nullptr || declaration.kind == Declaration::Kind::device)
        return false;
    const std::string_view first = declaration.tokens[declaration.tokens[0].text == "const" ? 1 : 0].text;
    return first == "dim3" || first == declaration.names[0] ||
           (declaration.tokens.size() > 2 && declaration.tokens[1].text == "<");
}

}  // namespace

Walker::Walker(const SourceSet& sources, const std::map<std::string, std::string>& defines, const GuessedInputs& inputs)
    : guessed_inputs_(inputs) {
    for (const SourceSet::File& file : sources.files()) {
        const auto words = [&](Tokens tokens) { return words_of(tokens, file.outline, sources, defines); };
        for (const Declaration& declaration : file.declarations) {
            if (is_loose_statement(declaration)) {
                walk(words(declaration.tokens));
            } else if (!declaration.names.empty() && !declaration.is_kernel) {
                add_declaration(declaration,
                                words(declaration.is_function ? declaration.tokens.first(declaration.specifiers)
                                                              : declaration.tokens),
                                words(declaration.parameters), words(declaration.body));
            }
        }
    }
}

void Walker::add_declaration(const Declaration& declaration, Words words, Words parameters, Words body) {
    const std::string name(declaration.names.back());
    if (declaration.is_function) {
        // A host template's parameters are not followed, which an alias for no type says.
        for (size_t at = 1; at + 1 < words.size(); ++at) {
            if (words[at + 1] == "," || words[at + 1] == ">" || words[at + 1] == "=") aliases_[words[at]] = {""};
        }
        if (!body.empty()) functions_.try_emplace(name, Function{std::move(parameters), std::move(body)});
    } else if (words.size() < 3 || declaration.kind == Declaration::Kind::device) {
        return;
    } else if ((mentions(words, "struct") || mentions(words, "class")) && !body.empty()) {
        for (WordSpan member : parts_of(body, ";")) {
            // What comes before is a function's body or an access specifier.
            const auto start = std::find_if(member.rbegin(), member.rend(),
                                            [](const std::string& word) { return word == "}" || word == ":"; });
            member = member.last(static_cast<size_t>(start - member.rbegin()));
            const std::vector<WordSpan> names = parts_of(member);
            if (names.empty() || names[0].size() < 2 || mentions(member, "(")) continue;
            const double bytes = size_of_type(names[0].first(names[0].size() - 1)).value_or(0);
            for (const WordSpan one : names) structs_[name].emplace_back(one.empty() ? "" : one.back(), bytes);
        }
    } else if (words[0] == "typedef") {
        aliases_[name] = {words.begin() + 1, words.end() - 2};
    } else if (words[0] == "using" && words.size() > 4) {
        aliases_[name] = {words.begin() + 3, words.end() - 1};
    } else if (words[0] == "enum") {
        double next = 0;
        for (const WordSpan entry : parts_of(body)) {
            if (entry.size() > 2) next = value_of(entry.subspan(2)).number.value_or(0);
            if (!entry.empty()) variable(entry[0]) = Value::of(next++);
        }
    } else {
        walk(words);
    }
}

std::vector<LaunchSite> Walker::run() {
    if (functions_.contains("main")) {
        const Words one{"1"};  // argc
        enter(functions_.at("main"), {one});
    }
    for (auto& [name, function] : functions_) {
        if (!function.visited && mentions(function.body, "<<<")) enter(function, {});
    }
    for (const auto& [now, then] : launched_memory_) then->bytes_copied_back = now->bytes_copied_back;
    return std::move(launches_);
}

std::optional<double> Walker::size_of_type(WordSpan type) {
    for (int hop = 0; hop < 4 && type.size() == 1 && aliases_.contains(type[0]); ++hop) type = aliases_.at(type[0]);
    const auto members = type.empty() ? structs_.end() : structs_.find(type.back());
    if (members == structs_.end()) return size_of_built_in(type);
    // Members of one size have no padding. Other structs' sizes are left unknown.
    const auto& all = members->second;
    const bool uniform = all[0].second > 0 &&
                         std::ranges::all_of(all, [&](const auto& member) { return member.second == all[0].second; });
    return uniform ? std::optional(all[0].second * static_cast<double>(all.size())) : std::nullopt;
}

Value Walker::enter(Function& function, const std::vector<WordSpan>& arguments) {
    constexpr size_t deepest_call = 8;
    if (frames_.size() > deepest_call) return {};
    function.visited = true;
    Frame frame;
    std::vector<std::pair<std::string, std::string>> by_reference;
    const std::vector<WordSpan> parameters = parts_of(function.parameters);
    for (size_t index = 0; index < parameters.size(); ++index) {
        const size_t equals = find_outside(parameters[index], "=");
        const WordSpan declared = parameters[index].first(std::min(equals, find_outside(parameters[index], "[")));
        if (declared.size() < 2) continue;
        const WordSpan given = index < arguments.size()
                                   ? arguments[index]
                                   : parameters[index].subspan(std::min(equals + 1, parameters[index].size()));
        frame.variables.member(declared.back()) =
            converted(value_of(given), resolved_type(declared.first(declared.size() - 1)));
        if (!given.empty() && is_name(given.back()) && given.size() <= 2 &&
            (mentions(declared, "&") || given[0] == "&"))
            by_reference.emplace_back(declared.back(), given.back());
    }
    frames_.push_back(std::move(frame));
    walk(function.body);
    frame = std::move(frames_.back());
    frames_.pop_back();
    for (const auto& [inner, outer] : by_reference) {
        const Value before = variable(outer);
        const Value& after = variable(outer) = frame.variables.member(inner);
        if ((frame.may_have_returned || uncertain_ > 0) && before.number != after.number) doubt(outer);
    }
    Value result = frame.returned.value_or(Value{});
    saw_guess_ |= result.is_guess || (frame.may_have_returned && result.number);
    return result;
}

void Walker::walk(WordSpan statements) {
    while (!statements.empty() && !frames_.back().returned) statements = statements.subspan(walk_statement(statements));
}

void Walker::walk_uncertain(WordSpan statements) {
    ++uncertain_;
    walk(statements);
    --uncertain_;
}

void Walker::leave_scope(size_t hidden_before) {
    Frame& frame = frames_.back();
    for (; frame.hidden.size() > hidden_before; frame.hidden.pop_back())
        frame.variables.member(frame.hidden.back().first) = frame.hidden.back().second;
}

size_t Walker::walk_do(WordSpan words, bool skip) {
    const size_t length = 1 + walk_statement(words.subspan(1), true);
    const WordSpan body = words.subspan(1, length - 1);
    const WordSpan test = bracketed(words, length + 1);
    if (!skip) {
        const bool may_leave = mentions(body, "break") || mentions(body, "continue");
        if (!may_leave || mentions(body, "<<<")) walk(body);
        if (may_leave || value_of(test).number != 0) walk_uncertain(body);
        doubt_side_effects(test);
    }
    return find_outside(words, ";", length) + 1;
}

size_t Walker::walk_statement(WordSpan words, bool skip) {
    if (words.empty() || ++work_ > most_work || gives_up_on(words)) return words.size();
    ++nesting_;
    size_t length = 0;
    const std::string& first = words[0];
    const size_t hidden = frames_.back().hidden.size();
    if (first == "{") {
        if (!skip) walk(bracketed(words, 0));
        length = closing_of(words, 0) + 1;
        leave_scope(hidden);
    } else if (first == "do") {
        length = walk_do(words, skip);
    } else if (first == "case" || first == "default" || (words.size() > 1 && words[1] == ":")) {
        length = find_outside(words, ":") + 1;
        // A goto may come to a label from anywhere, with any values.
        if (!skip && first != "case" && first != "default") {
            for (const std::string& name : Words(frames_.back().variables.member_names)) doubt(name);
        }
    } else if (first == "try" || first == "else") {
        const int may_leave = first == "try" && mentions(bracketed(words, 1), "throw") ? 1 : 0;
        uncertain_ += may_leave;
        length = 1 + walk_statement(words.subspan(1), skip);
        uncertain_ -= may_leave;
    } else if (first == "if" && words.size() > 2) {
        length = walk_if(words, skip);
    } else if ((first == "for" || first == "while" || first == "switch" || first == "catch") && words.size() > 2) {
        length = walk_loop(words, skip);
        leave_scope(hidden);
    } else {
        length = find_outside(words, ";");
        if (!skip) read_statement(words.first(length));
        ++length;
    }
    --nesting_;
    return std::min(length, words.size());
}

size_t Walker::walk_if(WordSpan words, bool skip) {
    const Value test = skip ? Value::of(0) : value_of(bracketed(words, 1));
    if (!skip) doubt_side_effects(bracketed(words, 1));
    // A program that wants arguments is taken to have been given them.
    const bool checks_usage = mentions(bracketed(words, 1), "argc");
    const size_t body = closing_of(words, 1) + 1;
    const bool chooses_launch =
        checks_usage && !skip && mentions(words.subspan(body, walk_statement(words.subspan(body), true)), "<<<");
    const std::optional<double> condition = test.is_guess || chooses_launch ? std::nullopt : test.number;
    const bool had_returned = frames_.back().returned.has_value();
    uncertain_ += condition ? 0 : 1;
    size_t length = body + walk_statement(words.subspan(body), skip || condition == 0);
    if (length < words.size() && words[length] == "else")
        length += walk_statement(words.subspan(length), skip || condition.value_or(0) != 0);
    uncertain_ -= condition ? 0 : 1;
    if (checks_usage && !had_returned) frames_.back().returned.reset();
    return length;
}

size_t Walker::walk_loop(WordSpan words, bool skip) {
    const size_t start = closing_of(words, 1) + 1;
    const WordSpan body = words.subspan(start, walk_statement(words.subspan(start), true));
    const std::vector<WordSpan> header = parts_of(bracketed(words, 1), ";");
    if (skip) return start + body.size();
    const bool is_for = words[0] == "for" && !header.empty();
    const size_t colon = is_for ? find_outside(header[0], ":") : 0;
    if (is_for && header.size() == 3) {
        read_statement(header[0]);
    } else if (colon > 0 && colon < header[0].size()) {
        // A range-based loop that takes references may change any element.
        const Value range = value_of(header[0].subspan(colon + 1));
        if (range.memory && mentions(header[0], "&")) range.memory->is_unknown = true;
    }
    const bool counts = is_for && header.size() == 3;
    const bool may_leave = mentions(body, "break") || mentions(body, "continue") || mentions(body, "goto");
    const bool launches = mentions(body, "<<<");
    if (counts && !launches && !may_leave && launches_.empty()) {
        repeat(header, body);
        return start + body.size();
    }
    if (launches && (is_for || words[0] == "while")) walk(body);  // A kernel's first launch is in the first iteration.
    walk_uncertain(body);
    ++uncertain_;
    if (counts) read_statement(header[2]);
    --uncertain_;
    if (!header.empty() && (counts || !is_for)) doubt_side_effects(header[counts ? 1 : 0]);
    return start + body.size();
}

// A long counting loop is followed at its start and in its last iteration, which is enough to recognise a pattern.
void Walker::repeat(const std::vector<WordSpan>& header, WordSpan body) {
    ++loops_;
    if (loops_ == 1) {
        iterations_ = 0;
        assigned_in_loop_.clear();
        filled_in_loop_.clear();
    }
    const WordSpan test = header[1];
    const bool counts = test.size() > 2 && (test[1] == "<" || test[1] == "<=") && header[2].size() == 2 &&
                        mentions(header[2], "++") && mentions(header[2], test[0]);
    bool followed = true;
    bool is_guess = false;
    bool last = false;
    while (work_ < most_work) {
        const Value tested = value_of(test);
        const std::optional<double> goes_on = tested.number;
        is_guess |= tested.is_guess;
        if (goes_on == 0) break;
        const bool spent = ++iterations_ > iterations_followed;
        followed = followed && goes_on && !spent;
        if (last || !goes_on || (spent && !counts)) {
            walk_uncertain(body);
            break;
        }
        last = spent;
        if (last) variable(test[0]).number = value_of(test.subspan(2)).number.value_or(0) - (test[1] == "<" ? 1 : 0);
        walk(body);
        for (const WordSpan step : parts_of(header[2])) read_statement(step);
    }
    --loops_;
    doubt_side_effects(test);
    is_guess |= work_ >= most_work;
    for (const std::shared_ptr<Memory>& memory : filled_in_loop_)
        memory->is_guess |= is_guess || (!followed && may_break_pattern(body));
    // What a loop adds up is wrong once iterations have been left out.
    if (followed && !is_guess) return;
    for (const std::string& name : assigned_in_loop_) {
        doubt(name);
        if (!followed && loops_ == 0) variable(name).number.reset();
    }
}

}  // namespace warplens::host
