#include "analysis/lineage/tiling.h"

#include <cmath>
#include <numeric>

#include "analysis/lineage/ties.h"

namespace warplens {
namespace {

std::vector<ValueId> find_origins(const Lineage& lineage) {
    std::vector<ValueId> origins(lineage.end_id());
    for (ValueId id = 1; id < lineage.end_id(); ++id) {
        const Value& value = lineage[id];
        const bool has_one_source = value.is_computed() && std::ranges::count(value.from, no_value) == 2;
        origins[id] = has_one_source ? origins[std::ranges::max(value.from)] : id;
    }
    return origins;
}

/// A round is what the block loads between two barriers. Where a barrier is missing, loading a cell again starts one.
std::vector<Tiling::Round> find_loads(const BoundLaunch& bound, const Lineage& lineage,
                                      const std::vector<ValueId>& origins) {
    using Cell = std::pair<u32, u32>;
    std::map<std::pair<u32, u32>, std::map<Cell, Tiling::Load>> by_barriers_and_pass;
    std::map<std::pair<u32, Cell>, u32> passes;
    for (ValueId id = 1; id < lineage.end_id(); ++id) {
        const Value& value = lineage[id];
        if (value.kind != ValueKind::stored || bound.regions[value.region].space != Space::shared) continue;
        const ValueId source = origins[value.from[0]];
        if (source != no_value && lineage[source].kind != ValueKind::input) continue;
        const Cell cell{value.region, value.element};
        u32& pass = passes[{value.barriers, cell}];
        by_barriers_and_pass[{value.barriers, pass}][cell] = {id, source};
        // A zero may be followed by the real value, and a pixel has several channels.
        if (source != no_value && bound.regions[value.region].shape.channels == 1) ++pass;
    }
    std::vector<Tiling::Round> rounds;
    for (const auto& [moment, loads] : by_barriers_and_pass) {
        Tiling::Round round;
        for (const auto& [cell, load] : loads) round.loads.push_back(load);
        if (std::ranges::any_of(round.loads, &Tiling::Load::source)) rounds.push_back(std::move(round));
    }
    return rounds;
}

void find_uses(const Lineage& lineage, Tiling& tiling) {
    std::vector<u32> uses(lineage.end_id());
    std::vector<u32> barriers_at_last_use(tiling.rounds.size());
    const auto is_tile_cell = [&](ValueId id) {
        return lineage[id].kind == ValueKind::stored && tiling.round_of.contains(id);
    };
    for (const Value& value : lineage.values) {
        for (const ValueId source : value.from) {
            if (!is_tile_cell(source)) continue;
            const size_t round = tiling.round_of.at(source);
            ++uses[source];
            barriers_at_last_use[round] = value.barriers;
            tiling.rounds[round].first_use = std::min<size_t>(tiling.rounds[round].first_use, value.step);
        }
        if (value.kind != ValueKind::product && value.kind != ValueKind::multiply_add) continue;
        const ValueId one = tiling.origins[value.from[0]];
        const ValueId other = tiling.origins[value.from[1]];
        if (one != other && is_tile_cell(one) && is_tile_cell(other))
            tiling.rounds[tiling.round_of.at(one)].multiplies = true;
    }
    const auto barriers_at_load = [&](size_t round) {
        return round < tiling.rounds.size() ? lineage[tiling.rounds[round].loads[0].stored].barriers : lineage.barriers;
    };
    for (size_t index = 0; index < tiling.rounds.size(); ++index) {
        Tiling::Round& round = tiling.rounds[index];
        for (Tiling::Load& load : round.loads) load.uses = uses[load.stored];
        round.waits_after_load = barriers_at_last_use[index] > barriers_at_load(index);
        round.waits_after_use = barriers_at_load(index + 1) > barriers_at_last_use[index];
    }
}

/// Where each run of neighbours starts.
std::vector<i64> run_starts(const std::set<i64>& elements) {
    std::vector<i64> starts;
    std::ranges::copy_if(elements, std::back_inserter(starts), [&](i64 it) { return !elements.contains(it - 1); });
    return starts;
}

/// The pieces of one tile lie a row apart. Without two of them, the array is laid out as a square.
i64 row_length(const Shape& shape, const std::set<i64>& tile) {
    if (shape.columns > 0) return static_cast<i64>(shape.columns);
    const std::vector<i64> starts = run_starts(tile);
    i64 stride = 0;
    for (const i64 start : starts) stride = std::gcd(stride, start - starts[0]);
    if (stride > 1 && shape.count % stride == 0) return stride;
    return std::max<i64>(1, static_cast<i64>(std::ceil(std::sqrt(shape.count))));
}

void find_arrays(const BoundLaunch& bound, const Lineage& lineage, Tiling& tiling) {
    std::map<u32, std::set<i64>> first_tiles;
    std::map<u32, size_t> first_rounds;
    std::map<u32, u32> source_of_tile;
    for (size_t round = 0; round < tiling.rounds.size(); ++round) {
        for (const Tiling::Load& load : tiling.rounds[round].loads) {
            const Value& stored = lineage[load.stored];
            const Value& source = lineage[load.source];
            i64& length = tiling.tile_lengths[stored.region];
            length = std::max(length, i64{stored.element} + 1);
            if (load.source == no_value || first_rounds.emplace(source.region, round).first->second != round) continue;
            first_tiles[source.region].insert(source.element);
            source_of_tile.emplace(stored.region, source.region);
        }
    }
    std::map<u32, std::set<i64>> outputs;
    for (ValueId id = 1; id < lineage.end_id(); ++id) {
        const Value& value = lineage[id];
        if (!value.is_written() || bound.regions[value.region].space != Space::global) continue;
        tiling.stores.push_back(id);
        outputs[value.region].insert(value.element);
    }
    for (const auto& [region, tile] : outputs) tiling.columns[region] = row_length(bound.regions[region].shape, tile);
    for (const auto& [region, tile] : first_tiles) {
        tiling.inputs.push_back(region);
        tiling.columns[region] = row_length(bound.regions[region].shape, tile);
    }
    std::ranges::sort(tiling.inputs, {}, [&](u32 region) { return bound.buffer_of(region).value_or(limits::buffers); });
    for (const auto& [region, length] : tiling.tile_lengths) {
        const Dim3 block = bound.launch().block;
        i64& columns = tiling.columns[region] = static_cast<i64>(bound.regions[region].shape.columns);
        if (columns > 0) continue;
        const std::set<i64>& piece = first_tiles[source_of_tile[region]];
        const auto rows = std::ssize(run_starts(piece));
        columns = rows > 1 ? std::ssize(piece) / rows : static_cast<i64>(std::ceil(std::sqrt(length)));
        if (block.y > 1 && length % block.x == 0) columns = block.x;
    }
}

}  // namespace

Tiling tiling_of(const BoundLaunch& bound, const Lineage& lineage) {
    Tiling tiling{.origins = find_origins(lineage)};
    tiling.rounds = find_loads(bound, lineage, tiling.origins);
    if (lineage.truncated && tiling.rounds.size() > 1) tiling.rounds.pop_back();  // It was cut short.
    for (size_t round = 0; round < tiling.rounds.size(); ++round) {
        for (const Tiling::Load& load : tiling.rounds[round].loads) tiling.round_of[load.stored] = round;
    }
    find_uses(lineage, tiling);
    find_arrays(bound, lineage, tiling);
    return tiling;
}

std::vector<Addition> additions_of(const Lineage& lineage, const Tiling& tiling, ValueId output) {
    const auto is_sum = [&](ValueId id) {
        return lineage[id].kind == ValueKind::sum || lineage[id].kind == ValueKind::multiply_add;
    };
    std::vector<Addition> terms;
    const auto add = [&](std::vector<ValueId> factors, ValueId total) {
        std::optional<size_t> round;
        std::vector<ValueId> cells;
        for (const ValueId factor : factors) {
            const auto found = tiling.round_of.find(tiling.origins[factor]);
            if (found == tiling.round_of.end()) continue;
            round = std::min(round.value_or(found->second), found->second);
            cells.push_back(found->first);
        }
        // A term that takes stale cells belongs to the round that has come, and not to theirs.
        const size_t latest = terms.empty() ? 0 : terms.back().round;
        terms.push_back({std::max(round.value_or(0), latest), std::move(factors), std::move(cells), total});
    };
    const auto add_operand = [&](ValueId operand, ValueId total) {
        const Value& value = lineage[operand];
        if (operand == no_value || is_sum(operand)) return;
        const bool has_factors =
            value.kind == ValueKind::product && value.from[0] != no_value && value.from[1] != no_value;
        add(has_factors ? std::vector{value.from[0], value.from[1]} : std::vector{operand}, total);
    };

    const std::vector<bool> is_source = sources_of(lineage, {output});
    for (ValueId id = 1; id < lineage.end_id(); ++id) {
        if (!is_source[id] || !is_sum(id)) continue;
        const auto [first, second, third] = lineage[id].from;
        const size_t before = terms.size();
        if (lineage[id].kind == ValueKind::sum) {
            add_operand(first, id);
            add_operand(second, id);
        } else {
            add_operand(third, id);
            if (first != no_value && second != no_value) add({first, second}, id);
        }
        if (terms.size() == before) add({}, id);
    }
    if (std::ranges::all_of(terms, [](const Addition& term) { return term.cells.empty(); })) terms.clear();
    return terms;
}

}  // namespace warplens
