#include "analysis/lineage/pattern.h"

#include "analysis/lineage/tiling.h"
#include "analysis/lineage/tree.h"
#include "compiler/kernel_cache.h"

namespace warplens {

Pattern pattern_of(const BoundLaunch& bound, const Lineage& lineage) {
    // Their shuffles are only how warplens computes them.
    if (bound.kernel->flat.uses_tensor_cores) return Pattern::other;
    const Tiling tiling = tiling_of(bound, lineage);
    const auto is_reused = [](const Tiling::Load& load) { return load.uses > 1; };
    const auto is_product = [&](const Tiling::Round& round) {
        return round.multiplies && std::ranges::any_of(round.loads, is_reused);
    };
    if (std::ranges::any_of(tiling.rounds, is_product)) return Pattern::tiles;

    // In a tree, the results of a round go into a later one. A stencil has one round, and a histogram's are atomics.
    const Tree tree = tree_of(bound, lineage);
    const auto is_in_round = [&](size_t cell) {
        const Tree::Row& row = tree.rows[tree.cells[cell].row];
        return row.round > 0 && !row.is_atomic;
    };
    for (size_t cell = 0; cell < tree.cells.size(); ++cell) {
        const auto is_neighbours = [&](size_t source) {
            return is_in_round(source) && tree.cells[source].column != tree.cells[cell].column;
        };
        if (is_in_round(cell) && std::ranges::any_of(tree.cells[cell].sources, is_neighbours)) return Pattern::tree;
    }
    return Pattern::other;
}

}  // namespace warplens
