#include "program/reading/walker.h"

#include <algorithm>

#include "program/reading/library.h"

namespace warplens::host {
namespace {

constexpr u64 most_work = 120'000;
constexpr u64 iterations_followed = 4200;
constexpr int deepest_nesting = 60;

}  // namespace

Walker::Walker(const SourceSet& sources, const std::map<std::string, std::string>& defines) {
    for (const SourceSet::File& file : sources.files()) {
        const auto words = [&](Tokens tokens) { return words_of(tokens, file.outline, sources, defines); };
        for (const Declaration& declaration : file.declarations) {
            if (!declaration.names.empty() && !declaration.is_kernel) {
                add_declaration(declaration, words(declaration.is_function ? Tokens{} : declaration.tokens),
                                words(declaration.parameters), words(declaration.body));
            }
        }
    }
}

void Walker::add_declaration(const Declaration& declaration, Words words, Words parameters, Words body) {
    const std::string name(declaration.names.back());
    if (declaration.is_function) {
        if (!body.empty()) functions_.try_emplace(name, Function{std::move(parameters), std::move(body)});
    } else if (words.size() < 3 || declaration.kind == Declaration::Kind::device) {
        return;
    } else if ((mentions(words, "struct") || mentions(words, "class")) && !body.empty()) {
        for (Phrase member : parts_of(body, ";")) {
            // What comes before is a function's body or an access specifier.
            const auto start = std::find_if(member.rbegin(), member.rend(),
                                            [](const std::string& word) { return word == "}" || word == ":"; });
            member = member.last(static_cast<size_t>(start - member.rbegin()));
            const std::vector<Phrase> names = parts_of(member);
            if (names.empty() || names[0].size() < 2 || mentions(member, "(")) continue;
            const double bytes = size_of_type(names[0].first(names[0].size() - 1)).value_or(0);
            for (const Phrase one : names) structs_[name].emplace_back(one.empty() ? "" : one.back(), bytes);
        }
    } else if (words[0] == "typedef") {
        aliases_[name] = {words.begin() + 1, words.end() - 2};
    } else if (words[0] == "using" && words.size() > 4) {
        aliases_[name] = {words.begin() + 3, words.end() - 1};
    } else if (words[0] == "enum") {
        double next = 0;
        for (const Phrase entry : parts_of(body)) {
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

std::optional<double> Walker::size_of_type(Phrase type) {
    for (int hop = 0; hop < 4 && type.size() == 1 && aliases_.contains(type[0]); ++hop) type = aliases_.at(type[0]);
    const auto members = type.empty() ? structs_.end() : structs_.find(type.back());
    if (members == structs_.end()) return size_of_built_in(type);
    // Members of one size have no padding. Other structs' sizes are left unknown.
    const auto& all = members->second;
    const bool uniform = all[0].second > 0 &&
                         std::ranges::all_of(all, [&](const auto& member) { return member.second == all[0].second; });
    return uniform ? std::optional(all[0].second * static_cast<double>(all.size())) : std::nullopt;
}

Value Walker::enter(Function& function, const std::vector<Phrase>& arguments) {
    constexpr size_t deepest_call = 8;
    if (frames_.size() > deepest_call) return {};
    function.visited = true;
    Frame frame;
    std::vector<std::pair<std::string, std::string>> by_reference;
    const std::vector<Phrase> parameters = parts_of(function.parameters);
    for (size_t index = 0; index < parameters.size(); ++index) {
        const size_t equals = find_outside(parameters[index], "=");
        const Phrase declared = parameters[index].first(std::min(equals, find_outside(parameters[index], "[")));
        if (declared.size() < 2) continue;
        const Phrase given = index < arguments.size()
                                 ? arguments[index]
                                 : parameters[index].subspan(std::min(equals + 1, parameters[index].size()));
        frame.variables.member(declared.back()) = converted(value_of(given), declared[declared.size() - 2]);
        if (!given.empty() && is_name(given.back()) && given.size() <= 2 &&
            (mentions(declared, "&") || given[0] == "&"))
            by_reference.emplace_back(declared.back(), given.back());
    }
    frames_.push_back(std::move(frame));
    walk(function.body);
    frame = std::move(frames_.back());
    frames_.pop_back();
    for (const auto& [inner, outer] : by_reference) variable(outer) = frame.variables.member(inner);
    return frame.returned.value_or(Value{});
}

void Walker::walk(Phrase statements) {
    while (!statements.empty() && !frames_.back().returned) statements = statements.subspan(walk_statement(statements));
}

void Walker::walk_uncertain(Phrase statements) {
    ++uncertain_;
    walk(statements);
    --uncertain_;
}

size_t Walker::walk_statement(Phrase words, bool skip) {
    if (words.empty() || ++work_ > most_work || nesting_ > deepest_nesting) return words.size();
    ++nesting_;
    size_t length = 0;
    const std::string& first = words[0];
    if (first == "{") {
        if (!skip) walk(bracketed(words, 0));
        length = closing_of(words, 0) + 1;
    } else if (first == "do" || first == "try" || first == "else") {
        length = 1 + walk_statement(words.subspan(1), skip);
    } else if (first == "if" && words.size() > 2) {
        length = walk_if(words, skip);
    } else if ((first == "for" || first == "while" || first == "switch" || first == "catch") && words.size() > 2) {
        length = walk_loop(words, skip);
    } else {
        length = find_outside(words, ";");
        if (!skip) read_statement(words.first(length));
        ++length;
    }
    --nesting_;
    return std::min(length, words.size());
}

size_t Walker::walk_if(Phrase words, bool skip) {
    const std::optional<double> condition = skip ? 0 : value_of(bracketed(words, 1)).number;
    uncertain_ += condition ? 0 : 1;
    size_t length = closing_of(words, 1) + 1;
    length += walk_statement(words.subspan(length), skip || condition == 0);
    if (length < words.size() && words[length] == "else")
        length += walk_statement(words.subspan(length), skip || condition.value_or(0) != 0);
    uncertain_ -= condition ? 0 : 1;
    return length;
}

size_t Walker::walk_loop(Phrase words, bool skip) {
    const size_t start = closing_of(words, 1) + 1;
    const Phrase body = words.subspan(start, walk_statement(words.subspan(start), true));
    const std::vector<Phrase> header = parts_of(bracketed(words, 1), ";");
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
    if (mentions(body, "<<<")) {
        walk(body);  // Only a kernel's first launch matters.
    } else if (is_for && header.size() == 3 && launches_.empty()) {
        repeat(header, body);
    } else {
        walk_uncertain(body);
    }
    return start + body.size();
}

// A long counting loop is followed at its start and in its last iteration, which is enough to recognise a pattern.
void Walker::repeat(const std::vector<Phrase>& header, Phrase body) {
    ++loops_;
    if (loops_ == 1) {
        iterations_ = 0;
        assigned_in_loop_.clear();
    }
    const Phrase test = header[1];
    const bool counts = test.size() > 2 && (test[1] == "<" || test[1] == "<=") && header[2].size() == 2 &&
                        mentions(header[2], "++") && mentions(header[2], test[0]);
    bool followed = true;
    bool last = false;
    while (work_ < most_work) {
        const std::optional<double> goes_on = value_of(test).number;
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
        for (const Phrase step : parts_of(header[2])) read_statement(step);
    }
    --loops_;
    // What a loop adds up is wrong once iterations have been left out.
    if (loops_ > 0 || followed) return;
    for (const std::string& name : assigned_in_loop_) variable(name).number.reset();
}

}  // namespace warplens::host
