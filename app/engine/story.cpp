#include "engine/story.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/race_wording.h"
#include "model/words.h"

namespace warplens {
namespace {

constexpr size_t most_formulas = 4;
constexpr size_t most_deeds = 4000;

std::string format_access(const Region& region, const Step& step, const LaneValue& value) {
    const u32 size = size_of(region.shape.type);
    if (step.bytes < size)
        return format_value(integer_type(step.bytes, false), load_bits(value.data.data(), step.bytes));
    return format_element({.type = region.shape.type, .channels = step.bytes / size}, value.data.data());
}

class Narrator {
public:
    Narrator(const Job& job, const Trace& trace, ThreadId thread)
        : job_(job), trace_(trace), thread_(thread), source_(job.scene.code.text), values_(job.scene.code.defines) {
        const Launch& launch = job.launch();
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

    Story run(size_t steps) {
        for (size_t index = 0; index < std::min(steps, trace_.steps.size()); ++index) {
            const Step& step = trace_.steps[index];
            if (!takes_part(step, thread_)) continue;
            const u32 lane = thread_ - step.at.lane_zero;
            story_.abridged = story_.deeds.size() >= most_deeds;
            if (step.kind == StepKind::assignment) assign(step, lane);
            if (story_.abridged) continue;
            if (step.kind == StepKind::access) access(step, lane, index);
            if (step.kind == StepKind::decision) decide(step, lane, index);
            if (step.kind == StepKind::barrier_wait)
                story_.deeds.push_back({.line = step.at.line, .text = tr("waits at the barrier"), .step = index});
        }
        return std::move(story_);
    }

private:
    void assign(const Step& step, u32 lane) {
        const Variable& variable = job_.variables[step.subject];
        const std::string value =
            format_value(variable.type, load_bits(trace_.value(step, lane).data.data(), size_of(variable.type)));
        const auto known =
            std::ranges::find(story_.variables, variable.name, &std::pair<std::string, std::string>::first);
        if (known != story_.variables.end()) {
            known->second = value;
        } else if (!variable.is_parameter) {
            story_.variables.emplace_back(variable.name, value);
            if (!is_float(variable.type) && story_.formulas.size() < most_formulas)
                add_formula(variable.name, step.at.line, value);
        }
        values_[variable.name] = value;
    }

    /// Index arithmetic is whatever builds on threadIdx and its kin without touching memory.
    void add_formula(const std::string& name, int line, const std::string& result) {
        const std::vector<Term> terms = source_.value_of(line, name, values_);
        if (std::ranges::any_of(terms, [](const Term& term) { return term.written == "["; })) return;
        if (std::ranges::none_of(terms, [&](const Term& term) { return index_names_.contains(term.written); })) return;
        index_names_.insert(name);
        const bool is_alias = terms.size() == 1 && terms[0].written.find('.') == std::string::npos;
        if (!is_alias) story_.formulas.push_back({name, terms, result});
    }

    void access(const Step& step, u32 lane, size_t index) {
        const Region& region = job_.regions[step.subject];
        const auto [first, end] = elements_of(job_, trace_, step, lane);
        const bool dropped = has_lane(step.marked, lane);
        const std::string outcome =
            dropped ? tr(": not allowed") : " = " + format_access(region, step, trace_.value(step, lane));
        story_.deeds.push_back(
            {.line = step.at.line,
             .text = fmt::format("{:<6} {}{}", verb_of(step.access), element_name(region, first), outcome),
             .is_fault = dropped,
             .step = index});
        for (i64 element = first; element < end; ++element)
            story_.touches.push_back({step.subject, element, step.at.line, writes(step.access), index});
    }

    void decide(const Step& step, u32 lane, size_t index) {
        const std::vector<Term> terms = source_.condition(step.at.line, values_);
        if (terms.empty()) return;
        // With && and ||, a line decides several times. The last is the whole condition.
        const auto earlier = std::find_if(story_.deeds.rbegin(), story_.deeds.rend(), [&](const Deed& deed) {
            return deed.is_decision || deed.line != step.at.line;
        });
        if (earlier != story_.deeds.rend() && earlier->line == step.at.line)
            story_.deeds.erase(std::next(earlier).base());
        const bool holds = has_lane(step.marked, lane);
        const bool is_loop = source_.is_loop(step.at.line);
        if (is_loop && holds) return;
        story_.deeds.push_back({.line = step.at.line,
                                .text = tr("{} is {}{}", filled_text(terms), holds, is_loop ? tr(": loop ends") : ""),
                                .is_decision = true,
                                .step = index});
    }

    const Job& job_;
    const Trace& trace_;
    ThreadId thread_;
    SourceTerms source_;
    Values values_;
    std::set<std::string> index_names_;
    Story story_;
};

/// What a thread read between its previous store and the one at `store`.
std::vector<std::string> reads_before(const Job& job, const Trace& trace, ThreadId thread, size_t store) {
    std::vector<std::string> names;
    for (size_t index = store; index-- > 0;) {
        const Step& step = trace.steps[index];
        if (step.kind != StepKind::access || !takes_part(step, thread)) continue;
        if (writes(step.access)) break;
        names.push_back(
            element_name(job.regions[step.subject], elements_of(job, trace, step, thread - step.at.lane_zero).first));
    }
    std::ranges::reverse(names);
    if (names.size() > 3) names = {names.front(), tr("{} more up to {}", names.size() - 1, names.back())};
    return names;
}

}  // namespace

Story tell(const Job& job, const Trace& trace, ThreadId thread, size_t steps) {
    return Narrator(job, trace, thread).run(steps);
}

std::string origin_of(const Job& job, const Trace& trace, const BlockState& state, u32 region, i64 element,
                      bool written_elsewhere) {
    const Region& array = job.regions[region];
    const std::string name = element_name(array, element);
    if (element < 0 || std::cmp_greater_equal(element, array.shape.count))
        return tr("{} lies outside the array.", name);
    const BlockState::Element* known = state.find(region, element);
    if (known != nullptr && known->writer) {
        const std::vector<std::string> sources = reads_before(job, trace, *known->writer, known->written_at);
        return tr("{} = {} was stored by {} on line {}{}.", name, format_element(array.shape, known->data.data()),
                  thread_name(job.launch(), *known->writer), trace.steps[known->written_at].at.line,
                  sources.empty() ? "" : tr(", after it read {}", listed(sources)));
    }
    if (written_elsewhere) return "";
    if (!array.contents) return tr("Nothing has been stored in {}.", name);
    return tr("{} = {} is as the host left it.", name,
              format_element(array.shape, array.contents->data() + element * array.shape.element_bytes()));
}

}  // namespace warplens
