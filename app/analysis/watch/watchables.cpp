#include "analysis/watch/watchables.h"

#include <ranges>
#include <regex>

#include "compiler/kernel_cache.h"

namespace warplens {
namespace {

std::string_view sign_of(const ptx::Instruction& test) {
    static const std::map<std::string, std::string_view> signs{{"lt", "<"},  {"lo", "<"},  {"le", "<="}, {"ls", "<="},
                                                               {"gt", ">"},  {"hi", ">"},  {"ge", ">="}, {"hs", ">="},
                                                               {"eq", "=="}, {"ne", "!="}, {"neu", "!="}};
    const auto sign = signs.find(test.modifiers.at(0));
    return sign == signs.end() ? "" : sign->second;
}

using TestsByText = std::map<std::pair<const char*, size_t>, std::vector<u32>>;

/// The debug build makes each comparison as it is written, and in order. Where the counts do not agree, as with a
/// macro or a constant, nothing is said of that sign.
TestsByText tests_of(const SourceStatement& statement, const ptx::Kernel& kernel,
                     const std::multimap<int, u32>& tests_on_line) {
    std::map<std::string_view, std::vector<u32>> made;
    for (auto it = tests_on_line.lower_bound(statement.first_line);
         it != tests_on_line.upper_bound(statement.last_line); ++it)
        made[sign_of(kernel.code[it->second])].push_back(it->second);
    TestsByText tests;
    for (auto& [sign, instructions] : made) {
        std::ranges::sort(instructions);
        std::vector<std::string_view> written;
        for (const SourceCondition& it : statement.comparisons) {
            if (it.sign == sign) written.push_back(it.text);
        }
        const bool is_in_function = kernel.code[instructions[0]].call_depth > 0;
        if (written.empty() ||
            (is_in_function ? instructions.size() % written.size() != 0 : instructions.size() != written.size()))
            continue;
        for (size_t index = 0; index < instructions.size(); ++index) {
            const std::string_view text = written[index % written.size()];
            tests[{text.data(), text.size()}].push_back(instructions[index]);
        }
    }
    return tests;
}

std::optional<CompiledCondition> compiled(const SourceCondition& written, const TestsByText& tests) {
    CompiledCondition condition{written.kind};
    if (written.parts.empty()) {
        const auto found = tests.find({written.text.data(), written.text.size()});
        if (written.kind != SourceCondition::Kind::comparison || found == tests.end()) return std::nullopt;
        condition.instructions = found->second;
    }
    for (const SourceCondition& part : written.parts) {
        std::optional<CompiledCondition> inner = compiled(part, tests);
        if (!inner) return std::nullopt;
        condition.parts.push_back(std::move(*inner));
    }
    return condition;
}

std::optional<CompiledCondition> widest_around(const SourceCondition& part, const SourceStatement& statement,
                                               const TestsByText& tests) {
    const SourceCondition* widest = &part;
    for (const SourceCondition& it : statement.joined) {
        if (it.text.begin() <= widest->text.begin() && it.text.end() >= widest->text.end()) widest = &it;
    }
    return compiled(*widest, tests);
}

void add_conditions(std::vector<Watchable>& all, const BoundLaunch& bound) {
    static const std::regex spaces(R"(\s+)");
    const ptx::Kernel& kernel = bound.kernel->flat;
    const std::string& source = bound.spec.code.text;
    std::multimap<int, u32> tests_on_line;
    for (u32 index = 0; index < kernel.code.size(); ++index) {
        if (kernel.code[index].in_source && kernel.code[index].opcode == "setp")
            tests_on_line.emplace(kernel.code[index].line, index);
    }
    for (const SourceStatement& statement : conditions_in(source)) {
        const TestsByText tests = tests_of(statement, kernel, tests_on_line);
        for (const auto* conditions : {&statement.comparisons, &statement.joined}) {
            for (const SourceCondition& written : *conditions) {
                std::optional<CompiledCondition> condition = compiled(written, tests);
                const auto is_variable = [&](const Watchable& it) {
                    return it.variable && it.watch.text == written.text;
                };
                if (!condition || std::ranges::any_of(all, is_variable)) continue;
                const auto start = static_cast<size_t>(written.text.data() - source.data());
                const auto line =
                    static_cast<int>(std::ranges::count(std::string_view(source).substr(0, start), '\n')) + 1;
                all.push_back({{std::regex_replace(std::string(written.text), spaces, " "), line},
                               line,
                               start,
                               start + written.text.size(),
                               {},
                               std::move(condition),
                               widest_around(written, statement, tests)});
            }
        }
    }
}

void add_variables(std::vector<Watchable>& all, const BoundLaunch& bound, const std::set<int>& lines) {
    const std::string& source = bound.spec.code.text;
    std::multimap<std::string_view, u32> by_name;
    // The compiler gives some variables no place, as a bool that is only tested. That can be watched as a condition.
    std::set<u32> in_registers;
    for (const auto& [place, variable] : bound.kernel->flat.assigned_by_register) in_registers.insert(variable);
    for (u32 index = 0; index < bound.variables.size(); ++index) {
        if (in_registers.contains(index) || bound.variables[index].region != 0)
            by_name.emplace(bound.variables[index].name, index);
    }
    const std::vector<Token> tokens = tokenize(source);
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        if (token.kind != TokenKind::word || !lines.contains(token.line) || (at > 0 && tokens[at - 1].text == "."))
            continue;
        const auto start = static_cast<size_t>(token.text.data() - source.data());
        const bool has_member = at + 2 < tokens.size() && tokens[at + 1].text == ".";
        const std::string name = std::string(token.text) + (has_member ? "." + std::string(tokens[at + 2].text) : "");
        Watchable watchable{{name}, token.line, start, start + name.size()};
        // The latest declaration before it is taken for the one in force.
        for (auto [it, end] = by_name.equal_range(name); it != end; ++it) {
            const int declared = bound.variables[it->second].line;
            if (declared > token.line || (watchable.variable && declared <= watchable.watch.line)) continue;
            watchable.variable = it->second;
            watchable.watch.line = declared;
        }
        const auto parameter = std::ranges::find(bound.parameters, name, &Parameter::name);
        const bool is_argument = parameter != bound.parameters.end() && bits_passed(bound, *parameter);
        if (watchable.variable || is_argument ||
            (has_member && (token.text == "threadIdx" || token.text == "blockIdx")))
            all.push_back(std::move(watchable));
    }
}

}  // namespace

Watchables::Watchables(const BoundLaunch& bound) {
    for (const ptx::Instruction& instruction : bound.kernel->flat.code) {
        if (instruction.line > 0 && instruction.opcode != "bra" && instruction.opcode != "label")
            lines.insert(instruction.line);
    }
    add_variables(all, bound, lines);
    add_conditions(all, bound);
    std::ranges::stable_sort(all, {}, &Watchable::start);
}

const Watchable* Watchables::find(const Watch& watch) const {
    const Watchable* nearest = nullptr;
    for (const Watchable& it : all) {
        if (it.watch.text == watch.text &&
            (nearest == nullptr || std::abs(it.watch.line - watch.line) < std::abs(nearest->watch.line - watch.line)))
            nearest = &it;
    }
    return nearest;
}

}  // namespace warplens
