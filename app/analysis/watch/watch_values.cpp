#include "analysis/watch/watch_values.h"

#include <cmath>
#include <ranges>

namespace warplens {
namespace {

/// When the thread last made the comparison, and what it found.
std::pair<u32, bool> latest_test(const BlockStop& stop, const CompiledCondition& comparison, u32 rank) {
    std::pair<u32, bool> latest;
    for (const u32 instruction : comparison.instructions) {
        const auto test = stop.tests.find(instruction);
        if (test != stop.tests.end() && test->second.made_at[rank] > latest.first)
            latest = {test->second.made_at[rank],
                      has_lane(test->second.found_true[rank / warp_size], rank % warp_size)};
    }
    return latest;
}

/// As C++ does, it looks at a part only if those before have not decided.
std::optional<bool> holds(const BlockStop& stop, const CompiledCondition& condition, u32 rank) {
    using Kind = SourceCondition::Kind;
    if (condition.kind == Kind::comparison) {
        const auto [time, result] = latest_test(stop, condition, rank);
        return time == 0 ? std::nullopt : std::optional(result);
    }
    for (const CompiledCondition& part : condition.parts) {
        const std::optional<bool> result = holds(stop, part, rank);
        if (result && condition.kind == Kind::negation) return !*result;
        if (result != (condition.kind == Kind::all)) return result;
    }
    return condition.kind == Kind::all;
}

/// When the thread last began to work the condition out.
u32 begun_at(const BlockStop& stop, const CompiledCondition& condition, u32 rank) {
    return condition.parts.empty() ? latest_test(stop, condition, rank).first
                                   : begun_at(stop, condition.parts.front(), rank);
}

WatchValue value_of(const BlockStop& stop, const BoundLaunch& bound, const Watchable& watchable, u32 rank) {
    if (watchable.condition) {
        const std::optional<bool> result = holds(stop, *watchable.condition, rank);
        // In `a && b`, what b gave in an earlier round says nothing of a round that a has decided.
        const bool is_stale =
            watchable.follows && begun_at(stop, *watchable.condition, rank) < begun_at(stop, *watchable.follows, rank);
        return result && !is_stale ? WatchValue{fmt::format("{}", *result), *result ? 1.0 : 0.0} : WatchValue{};
    }
    if (!watchable.variable) {
        const std::string& name = watchable.watch.text;
        // nvcc keeps a parameter that the kernel never changes where it was passed.
        if (const auto passed = std::ranges::find(bound.parameters, name, &Parameter::name);
            passed != bound.parameters.end()) {
            const u64 bits = bits_passed(bound, *passed).value();
            return {format_value(passed->value.value().type, bits), to_double(passed->value.value().type, bits)};
        }
        const Dim3 index =
            name.starts_with("thread") ? bound.launch().block.at(rank) : bound.launch().grid.at(stop.block);
        const u32 value = index[static_cast<size_t>(name.back() - 'x')];
        return {std::to_string(value), static_cast<double>(value)};
    }
    const BlockStop::Values& values = stop.variables[*watchable.variable];
    if (values.is_set.empty() || !has_lane(values.is_set[rank / warp_size], rank % warp_size)) return {};
    const Scalar type = bound.variables[*watchable.variable].type;
    const u64 bits = low_bytes(values.bits[rank / warp_size][rank % warp_size], size_of(type));
    return {format_value(type, bits), to_double(type, bits)};
}

/// The most frequent of some numbers, and how often it occurs.
std::pair<double, size_t> commonest(std::vector<double> numbers) {
    std::ranges::sort(numbers);
    std::pair<double, size_t> best;
    for (auto first = numbers.begin(); first != numbers.end();) {
        const auto end = std::upper_bound(first, numbers.end(), *first);
        if (std::cmp_greater(end - first, best.second)) best = {*first, end - first};
        first = end;
    }
    return best;
}

/// Most threads have one value, or one that rises evenly with threadIdx. The few that do not are odd.
void mark_odd_ones(std::vector<WatchValue>& values, const BlockStop& stop, Dim3 block, bool is_condition) {
    const auto counts = [&](u32 rank) {
        return stop.has_arrived(rank) && !values[rank].text.empty() && std::isfinite(values[rank].number);
    };
    std::vector<u32> ranks;
    std::ranges::copy_if(std::views::iota(0U, static_cast<u32>(values.size())), std::back_inserter(ranks), counts);
    std::array<double, 3> slopes{};
    for (u32 axis = 0, stride = 1; axis < 3 && !is_condition; stride *= block[axis++]) {
        std::vector<double> steps;
        for (const u32 rank : ranks) {
            if (block.at(rank)[axis] > 0 && counts(rank - stride))
                steps.push_back(values[rank].number - values[rank - stride].number);
        }
        slopes.at(axis) = commonest(steps).first;
    }
    std::vector<double> rests;
    for (const u32 rank : ranks) {
        const Dim3 index = block.at(rank);
        rests.push_back(values[rank].number - slopes[0] * index.x - slopes[1] * index.y - slopes[2] * index.z);
    }
    const auto [usual, threads] = commonest(rests);
    const bool has_pattern = is_condition ? 2 * threads > ranks.size() : 3 * threads >= 2 * ranks.size();
    // A long stretch of threads that differ, as with `t < stride`, is a pattern of its own.
    constexpr size_t longest_odd_stretch = 4;
    const auto is_usual = [&, common = usual](double rest) { return rest == common; };
    const auto stretch = std::ranges::find_if_not(rests, is_usual);
    const auto length = static_cast<size_t>(std::find_if(stretch, rests.end(), is_usual) - stretch);
    if (block.rank() == 1 && length > longest_odd_stretch && length + threads == rests.size()) return;
    for (size_t index = 0; has_pattern && index < ranks.size(); ++index)
        values[ranks[index]].is_odd = rests[index] != usual;
}

}  // namespace

std::vector<WatchValue> values_at(const BlockStop& stop, const BoundLaunch& bound, const Watchable& watchable) {
    std::vector<WatchValue> values(bound.launch().block_threads());
    for (u32 rank = 0; rank < values.size(); ++rank) values[rank] = value_of(stop, bound, watchable, rank);
    mark_odd_ones(values, stop, bound.launch().block, watchable.condition.has_value());
    return values;
}

std::vector<Watch> suggested_watches(const BlockStop& stop, const BoundLaunch& bound, const Watchables& watchables,
                                     u32 rank) {
    constexpr size_t most_of_a_kind = 3;
    std::vector<Watch> variables;
    std::vector<Watch> conditions;
    std::vector<Watch> odd;
    for (const Watchable& it : watchables.all) {
        const auto add_to = [&](std::vector<Watch>& watches) {
            if (watches.size() < most_of_a_kind && std::ranges::count(watches, it.watch) == 0)
                watches.push_back(it.watch);
        };
        const bool is_parameter = it.variable && bound.variables[*it.variable].is_parameter;
        if (is_parameter || (!it.variable && !it.condition) || (it.condition && !it.condition->parts.empty())) continue;
        const bool is_here = it.line == stop.place.line;
        if (is_here) add_to(it.variable ? variables : conditions);
        if (it.line != it.watch.line) continue;
        const std::vector<WatchValue> values = values_at(stop, bound, it);
        if (values[rank].is_odd || (is_here && std::ranges::any_of(values, &WatchValue::is_odd))) add_to(odd);
    }
    for (const Watch& watch : odd.empty() ? conditions : odd) {
        if (std::ranges::count(variables, watch.text, &Watch::text) == 0) variables.push_back(watch);
    }
    return variables;
}

}  // namespace warplens
