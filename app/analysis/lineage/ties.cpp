#include "analysis/lineage/ties.h"

namespace warplens {
namespace {

bool is_at(const Value& value, u32 region, i64 element) {
    return value.region == region && std::cmp_equal(value.element, element);
}

/// The last `count` values that are written to the element, which has one for each channel.
std::vector<ValueId> last_writes(const Lineage& lineage, u32 region, i64 element, size_t steps, size_t count) {
    std::vector<ValueId> writes;
    for (ValueId id = lineage.end_id() - 1; id > no_value && writes.size() < count; --id) {
        const Value& value = lineage[id];
        if (value.is_written() && value.step < steps && is_at(value, region, element)) writes.push_back(id);
    }
    return writes;
}

std::vector<bool> reached_from(const Lineage& lineage, u32 region, i64 element) {
    std::vector<bool> reached(lineage.end_id());
    for (ValueId id = 1; id < lineage.end_id(); ++id) {
        const Value& value = lineage[id];
        reached[id] = (value.kind == ValueKind::input && is_at(value, region, element)) ||
                      std::ranges::any_of(value.from, [&](ValueId source) -> bool { return reached[source]; });
    }
    return reached;
}

}  // namespace

u64 Ties::count(const BoundLaunch& bound) const {
    u64 total = 0;
    for (const auto& [region, tied] : elements) total += bound.regions[region].space == Space::global ? tied.size() : 0;
    return total;
}

void Ties::add(const Ties& more) {
    for (const auto& [region, tied] : more.elements) elements[region].insert(tied.begin(), tied.end());
    is_partial |= more.is_partial;
}

ValueId last_written(const Lineage& lineage, u32 region, i64 element, size_t steps) {
    const std::vector<ValueId> writes = last_writes(lineage, region, element, steps, 1);
    return writes.empty() ? no_value : writes[0];
}

std::vector<bool> sources_of(const Lineage& lineage, const std::vector<ValueId>& ends) {
    std::vector<bool> is_source(lineage.end_id());
    for (const ValueId end : ends) is_source[end] = true;
    for (ValueId id = lineage.end_id() - 1; id > no_value; --id) {
        if (!is_source[id]) continue;
        for (const ValueId source : lineage[id].from) is_source[source] = true;
    }
    is_source[no_value] = false;
    return is_source;
}

Ties ties_of(const BoundLaunch& bound, const Lineage& lineage, u32 region, i64 element, size_t steps) {
    const std::vector<ValueId> writes =
        last_writes(lineage, region, element, steps, bound.regions[region].shape.channels);
    Ties ties{.is_reach = writes.empty(), .is_partial = lineage.truncated};
    const std::vector<bool> is_tied =
        ties.is_reach ? reached_from(lineage, region, element) : sources_of(lineage, writes);
    for (ValueId id = 1; id < lineage.end_id(); ++id) {
        const Value& value = lineage[id];
        if (!is_tied[id] || value.region == 0 || value.step >= steps) continue;
        // What it came from in global memory are the inputs, and not the cells that held a part of it on the way.
        const bool is_global = bound.regions[value.region].space != Space::shared;
        const bool counts = is_global ? value.is_written() == ties.is_reach : !is_at(value, region, element);
        if (counts) ties.elements[value.region].insert(value.element);
    }
    return ties;
}

}  // namespace warplens
