#include "analysis/trace/thread_history.h"

#include <fmt/format.h>

#include "analysis/races/race_check.h"
#include "core/inputs/expression.h"

namespace warplens {
namespace {

constexpr size_t most_formulas = 4;
constexpr size_t most_events = 4000;

std::string format_access(const Region& region, const Step& step, const LaneValue& value) {
    const u32 size = size_of(region.shape.type);
    if (step.bytes < size)
        return format_value(integer_type(step.bytes, false), load_bits(value.data.data(), step.bytes));
    return format_element({.type = region.shape.type, .channels = step.bytes / size}, value.data.data());
}

/// Absent unless the filled-in terms are plain whole-number arithmetic.
std::optional<i64> value_of_terms(const std::vector<Term>& terms) {
    if (terms.empty()) return std::nullopt;
    return try_evaluate(filled_text(terms), {});
}

/// Goes through a trace as one thread saw it, keeping its variables' values.
class HistoryReader {
public:
    HistoryReader(const BoundLaunch& bound, const Trace& trace, ThreadId thread)
        : bound_(bound),
          trace_(trace),
          thread_(thread),
          source_(bound.spec.code.text),
          values_(bound.spec.code.defines) {
        for (const Parameter& parameter : bound.parameters) {
            if (const auto bits = bits_passed(bound, parameter))
                values_[parameter.name] = format_value(parameter.value.value().type, *bits);
        }
        const LaunchConfig& launch = bound.launch();
        for (const auto& [name, value] : {std::pair{"threadIdx", launch.block.at(launch.rank_of(thread))},
                                          {"blockIdx", launch.grid.at(launch.block_of(thread))},
                                          {"blockDim", launch.block},
                                          {"gridDim", launch.grid}}) {
            for (size_t axis = 0; axis < 3; ++axis) {
                const std::string full = fmt::format("{}.{}", name, std::string_view("xyz")[axis]);
                values_[full] = std::to_string(value[axis]);
                index_names_.insert(full);
            }
        }
    }

    ThreadHistory run(size_t steps) {
        for (size_t index = 0; index < std::min(steps, trace_.steps.size()); ++index) {
            const Step& step = trace_.steps[index];
            if (!takes_part(step, thread_)) continue;
            const u32 lane = thread_ - step.at.lane_zero;
            history_.abridged = history_.events.size() >= most_events;
            if (step.kind == StepKind::assignment) assign(step, lane);
            if (history_.abridged) continue;
            if (step.kind == StepKind::access) access(step, lane, index);
            if (step.kind == StepKind::decision) decide(step, lane, index);
            if (step.kind == StepKind::barrier_wait)
                history_.events.push_back({.line = step.at.line, .text = tr("waits at the barrier"), .step = index});
        }
        return std::move(history_);
    }

private:
    void assign(const Step& step, u32 lane) {
        const Variable& variable = bound_.variables[step.subject];
        const std::string value =
            format_value(variable.type, load_bits(trace_.value(step, lane).data.data(), size_of(variable.type)));
        const auto known =
            std::ranges::find(history_.variables, variable.name, &std::pair<std::string, std::string>::first);
        if (known != history_.variables.end()) {
            known->second = value;
        } else if (!variable.is_parameter) {
            history_.variables.emplace_back(variable.name, value);
            if (!is_float(variable.type) && history_.formulas.size() < most_formulas)
                add_formula(variable.name, step.at.line, value);
        }
        if (!is_float(variable.type))
            last_assigned_[variable.name] = source_.value_of(step.at.line, variable.name, values_);
        values_[variable.name] = value;
    }

    /// Index arithmetic is whatever builds on threadIdx and its kin without touching memory.
    void add_formula(const std::string& name, int line, const std::string& result) {
        const std::vector<Term> terms = source_.value_of(line, name, values_);
        if (std::ranges::any_of(terms, [](const Term& term) { return term.written == "["; })) return;
        if (std::ranges::none_of(terms, [&](const Term& term) { return index_names_.contains(term.written); })) return;
        index_names_.insert(name);
        const bool is_alias = terms.size() == 1 && terms[0].written.find('.') == std::string::npos;
        if (!is_alias) history_.formulas.push_back({name, terms, result});
    }

    void access(const Step& step, u32 lane, size_t index) {
        const Region& region = bound_.regions[step.subject];
        const LaneAccess access = lane_access(bound_, trace_, index, lane);
        const Message value =
            access.is_dropped ? tr(": not allowed") : Message(" = " + format_access(region, step, access.value));
        history_.events.push_back(
            {.line = step.at.line,
             .text = filled_in("{:<6} {}{}", {verb_of(step.access), name_at(region, access.value.offset), value}),
             .is_fault = access.is_dropped,
             .step = index});
        const std::string arithmetic = index_arithmetic(access);
        for (i64 element = access.element; element < access.end; ++element)
            history_.accesses.push_back({step.subject, element, step.at.line, access.is_write(), index,
                                         element == access.element ? arithmetic : ""});
    }

    /// The subscript on the access's line, or the formula of the variable that stands there, with the thread's numbers.
    [[nodiscard]] std::string index_arithmetic(const LaneAccess& access) const {
        std::vector<Term> terms = source_.subscript(access.step.at.line, bound_.regions[access.region()].name, values_);
        if (terms.size() == 1) {
            // A pointer that does not start at the buffer's first element would make the sum untrue.
            const auto formula = last_assigned_.find(terms[0].written);
            if (formula == last_assigned_.end() || terms[0].filled != std::to_string(access.element)) return "";
            terms = formula->second;
        } else if (value_of_terms(terms) != access.element) {
            return "";
        }
        return terms.size() < 2 ? "" : written_text(terms) + " = " + filled_text(terms);
    }

    void decide(const Step& step, u32 lane, size_t index) {
        const std::vector<Term> terms = source_.condition(step.at.line, values_);
        if (terms.empty()) return;
        // With && and ||, a line decides several times. The last is the whole condition.
        const auto earlier =
            std::find_if(history_.events.rbegin(), history_.events.rend(),
                         [&](const ThreadEvent& event) { return event.is_decision || event.line != step.at.line; });
        if (earlier != history_.events.rend() && earlier->line == step.at.line)
            history_.events.erase(std::next(earlier).base());
        const bool holds = has_lane(step.marked, lane);
        const bool is_loop = source_.is_loop(step.at.line);
        if (is_loop && holds) return;
        history_.events.push_back(
            {.line = step.at.line,
             .text = tr("{} is {}{}", filled_text(terms), holds, is_loop ? tr(": loop ends") : ""),
             .is_decision = true,
             .step = index});
    }

    const BoundLaunch& bound_;
    const Trace& trace_;
    ThreadId thread_;
    SourceTerms source_;
    Values values_;
    std::set<std::string> index_names_;
    std::map<std::string, std::vector<Term>> last_assigned_;  ///< The right side of each variable's last assignment.
    ThreadHistory history_;
};

/// "a[2] and b[2]": what a thread read between its previous store and the one at `store`.
Message reads_before(const BoundLaunch& bound, const Trace& trace, ThreadId thread, size_t store) {
    constexpr size_t most_listed = 3;
    std::vector<std::string> names;
    for (size_t index = store; index-- > 0;) {
        const Step& step = trace.steps[index];
        if (step.kind != StepKind::access || !takes_part(step, thread)) continue;
        if (writes(step.access)) break;
        const LaneAccess read = lane_access(bound, trace, index, thread - step.at.lane_zero);
        names.push_back(element_name(bound.regions[step.subject], read.element));
    }
    std::ranges::reverse(names);
    if (names.size() <= most_listed) return listed(names);
    return tr("{} and {}", names.front(), tr("{} more up to {}", names.size() - 1, names.back()));
}

}  // namespace

ThreadHistory history_of(const BoundLaunch& bound, const Trace& trace, ThreadId thread, size_t steps) {
    return HistoryReader(bound, trace, thread).run(steps);
}

Message origin_of(const BoundLaunch& bound, const Trace& trace, const BlockState& state, u32 region, i64 element,
                  bool written_elsewhere) {
    const Region& array = bound.regions[region];
    const Message name = element_name(array, element);
    if (element < 0 || std::cmp_greater_equal(element, array.shape.count))
        return tr("{} lies outside the array.", name);
    const BlockState::Element* known = state.find(region, element);
    if (known != nullptr && known->writer) {
        const Message sources = reads_before(bound, trace, *known->writer, known->written_at);
        return tr("{} = {} was stored by {} on line {}{}.", name, format_element(array.shape, known->data.data()),
                  thread_name(bound.launch(), *known->writer), trace.steps[known->written_at].at.line,
                  sources.empty() ? "" : tr(", after it read {}", sources));
    }
    if (written_elsewhere) return "";
    if (!array.contents || (array.set_bytes && array.set_bytes->data()[element * array.shape.element_bytes()] == 0))
        return tr("Nothing has been stored in {}.", name);
    const auto offset = static_cast<u64>(element) * array.shape.element_bytes();
    const std::string value = format_element(array.shape, array.contents->data() + offset);
    const auto has_it = [&](const std::pair<u64, u64>& run) { return run.first <= offset && offset < run.second; };
    for (size_t index = 0; bound.spec.recorded && index < bound.spec.recorded->earlier_writes.size(); ++index) {
        const EarlierWrite& write = bound.spec.recorded->earlier_writes[index];
        if (write.address == array.address && std::ranges::any_of(write.runs, has_it))
            return tr("{} = {} comes from {}.", name, value, write.writer);
    }
    return tr("{} = {} is as the host left it.", name, value);
}

}  // namespace warplens
