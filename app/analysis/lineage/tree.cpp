#include "analysis/lineage/tree.h"

#include <numeric>
#include <set>

namespace warplens {
namespace {

/// When a cell was made. `depth` counts the cells that it waited for since the last barrier or __syncwarp.
struct TreeMoment {
    i64 barriers = 0;  ///< -1 for the inputs.
    u32 warp_syncs = 0;
    u32 depth = 0;

    auto operator<=>(const TreeMoment&) const = default;
};

/// Finds the cells, their sources and their moments.
class CellFinder {
public:
    CellFinder(const BoundLaunch& bound, const Lineage& lineage, Tree& tree)
        : bound_(bound), lineage_(lineage), tree_(tree), seen_by_(lineage.end_id()) {}

    std::vector<TreeMoment> run() {
        constexpr size_t most_visits = 1'000'000;
        for (ValueId id = 1; id < lineage_.end_id() && visits_ < most_visits; ++id) {
            const Value& value = lineage_[id];
            if (value.kind == ValueKind::sum || value.kind == ValueKind::multiply_add) ++tree_.additions;
            if (value.is_written() || value.kind == ValueKind::offered) place(id);
        }
        tree_.truncated = lineage_.truncated || visits_ >= most_visits;
        gather_outputs();
        return std::move(moments_);
    }

private:
    /// Outputs that nothing reads share the last row that one of them needs between two barriers.
    void gather_outputs() {
        std::map<std::pair<i64, u32>, std::vector<size_t>> groups;
        for (size_t cell = 0; cell < tree_.cells.size(); ++cell) {
            const Value& value = lineage_[tree_.cells[cell].value];
            if (value.is_written() && !is_read_[cell] && bound_.regions[value.region].space == Space::global)
                groups[{moments_[cell].barriers, value.region}].push_back(cell);
        }
        for (const auto& [key, cells] : groups) {
            const TreeMoment last = moments_[std::ranges::max(cells, {}, [&](size_t cell) { return moments_[cell]; })];
            for (const size_t cell : cells) {
                const Value& value = lineage_[tree_.cells[cell].value];
                if (latest_.at({value.region, value.element}) == cell) moments_[cell] = last;
            }
        }
    }

    size_t new_cell(ValueId id, TreeMoment moment) {
        tree_.cells.push_back({.value = id});
        moments_.push_back(moment);
        is_read_.push_back(false);
        return cell_of_[id] = tree_.cells.size() - 1;
    }

    /// The nearest cells behind a value. A register whose value its thread has shared counts as that cell.
    std::set<size_t> sources_of(ValueId id) {
        std::set<size_t> sources;
        std::vector<ValueId> todo(lineage_[id].from.begin(), lineage_[id].from.end());
        for (; !todo.empty(); ++visits_) {
            const ValueId next = todo.back();
            todo.pop_back();
            if (next == no_value || std::exchange(seen_by_[next], id) == id) continue;
            if (const auto own = shared_as_.find({lineage_[id].rank, next}); own != shared_as_.end()) {
                sources.insert(own->second);
            } else if (lineage_[next].is_computed()) {
                todo.insert(todo.end(), lineage_[next].from.begin(), lineage_[next].from.end());
            } else {
                const TreeMoment start{.barriers = lineage_[next].kind == ValueKind::unset ? 0 : -1};
                sources.insert(cell_of_.contains(next) ? cell_of_[next] : new_cell(next, start));
            }
        }
        return sources;
    }

    [[nodiscard]] TreeMoment moment_of(const Value& value, const std::set<size_t>& sources) const {
        TreeMoment moment{value.barriers, value.warp_syncs};
        for (const size_t source : sources) {
            const TreeMoment& then = moments_[source];
            // Nothing orders two warps between barriers, so neither waits for the other.
            const bool waits = then.barriers == moment.barriers && then.warp_syncs == moment.warp_syncs &&
                               lineage_[tree_.cells[source].value].rank / warp_size == value.rank / warp_size;
            if (waits) moment.depth = std::max(moment.depth, then.depth + 1);
        }
        return moment;
    }

    void place(ValueId id) {
        const Value& value = lineage_[id];
        const std::pair<u32, u32> where{value.region, value.region == 0 ? value.rank : value.element};
        std::set<size_t> sources = sources_of(id);
        const auto before = latest_.find(where);
        const bool is_overwritten = before != latest_.end() && moments_[before->second].barriers == value.barriers &&
                                    moments_[before->second].warp_syncs == value.warp_syncs;
        // Atomics on one element make one cell between them.
        const bool joins = is_overwritten && value.kind == ValueKind::updated &&
                           lineage_[tree_.cells[before->second].value].kind == ValueKind::updated;
        if (joins) sources.erase(before->second);
        TreeMoment moment = moment_of(value, sources);
        for (const size_t source : sources) is_read_[source] = true;

        size_t cell = 0;
        if (is_overwritten && !is_read_[before->second] && (joins || moment <= moments_[before->second])) {
            cell = cell_of_[id] = before->second;
            moments_[cell] = std::max(moment, moments_[cell]);
            tree_.cells[cell].value = id;
            if (!joins) tree_.cells[cell].sources.clear();
        } else {
            if (is_overwritten) moment.depth = std::max(moment.depth, moments_[before->second].depth + 1);
            if (joins) sources.insert(before->second);
            cell = latest_[where] = new_cell(id, moment);
        }
        std::ranges::copy(sources, std::back_inserter(tree_.cells[cell].sources));

        const bool is_from_register =
            lineage_[value.from[0]].is_computed() || lineage_[value.from[0]].kind == ValueKind::input;
        const bool is_shared = value.kind == ValueKind::stored && bound_.regions[value.region].space == Space::shared;
        if (value.kind == ValueKind::offered || (is_shared && is_from_register))
            shared_as_[{value.rank, value.from[0]}] = cell;
    }

    const BoundLaunch& bound_;
    const Lineage& lineage_;
    Tree& tree_;
    std::vector<TreeMoment> moments_;  ///< By cell.
    std::vector<bool> is_read_;
    std::vector<ValueId> seen_by_;  ///< By value: the last one whose search for sources has met it.
    std::map<ValueId, size_t> cell_of_;
    std::map<std::pair<u32, ValueId>, size_t> shared_as_;  ///< By a thread's rank, and a value in its register.
    std::map<std::pair<u32, u32>, size_t> latest_;         ///< By region and element; for registers, by 0 and rank.
    size_t visits_ = 0;
};

/// Gives the cells their rows and columns.
class Arrangement {
public:
    Arrangement(const BoundLaunch& bound, const Lineage& lineage, Tree& tree)
        : bound_(bound), lineage_(lineage), tree_(tree) {}

    void run(const std::vector<TreeMoment>& moments) {
        std::map<std::pair<TreeMoment, u32>, std::vector<size_t>> rows;
        for (size_t cell = 0; cell < tree_.cells.size(); ++cell) {
            rows[{moments[cell], value_of(cell).region}].push_back(cell);
            in_region_[value_of(cell).region].push_back(cell);
        }
        std::vector<TreeMoment> row_moments;
        for (const auto& [key, cells] : rows) {
            for (const size_t cell : cells) tree_.cells[cell].row = tree_.rows.size();
            const i64 last = row_moments.empty() ? key.first.barriers : row_moments.back().barriers;
            const bool follows_barrier = key.first.barriers > std::max<i64>(last, 0);
            tree_.rows.push_back({.region = key.second,
                                  .follows_barrier = follows_barrier,
                                  .is_atomic = value_of(cells[0]).kind == ValueKind::updated});
            row_moments.push_back(key.first);
        }
        set_columns();
        count_rounds(row_moments);
        keep_for_readers();
    }

private:
    [[nodiscard]] const Value& value_of(size_t cell) const { return lineage_[tree_.cells[cell].value]; }
    [[nodiscard]] bool is_on_chip(u32 region) const {
        return region == 0 || bound_.regions[region].space == Space::shared;
    }

    /// The length of a half of a shared array whose halves take turns, and so can share their columns. Otherwise 0.
    [[nodiscard]] i64 half_length(u32 region, const std::vector<size_t>& cells) const {
        const auto count = static_cast<i64>(bound_.regions[region].shape.count);
        for (const i64 length : {i64{bound_.launch().block_threads()}, count / 2}) {
            std::map<size_t, std::set<i64>> halves_by_row;
            for (const size_t cell : cells)
                halves_by_row[tree_.cells[cell].row].insert(value_of(cell).element / std::max<i64>(length, 1));
            if (std::ranges::all_of(halves_by_row, [](const auto& row) { return row.second.size() == 1; }))
                return length;
        }
        return 0;
    }

    /// Puts outputs that fill one row under their last sources, if no two then meet. Returns whether it did.
    bool put_under_sources(const std::vector<size_t>& cells, i64 width) {
        std::map<i64, size_t> by_column;
        for (const size_t cell : cells) {
            const std::vector<size_t>& sources = tree_.cells[cell].sources;
            if (sources.size() != 1 || tree_.cells[cell].row != tree_.cells[cells[0]].row ||
                !is_on_chip(value_of(sources[0]).region) ||
                !by_column.emplace(tree_.cells[sources[0]].column, cell).second)
                return false;
        }
        // A kernel that reorders its values on the way out must be seen to do so.
        const auto element = [&](const auto& entry) { return value_of(entry.second).element; };
        if (!std::ranges::is_sorted(by_column, {}, element)) return false;
        for (const auto& [column, cell] : by_column) tree_.cells[cell].column = column;
        tree_.rows[tree_.cells[cells[0]].row].columns = width;
        return true;
    }

    /// A block touches only a part of a global array, and those elements stand side by side.
    void put_in_order(const std::vector<size_t>& cells, i64 width) {
        std::map<u32, i64> columns;
        for (const size_t cell : cells) columns[value_of(cell).element] = 0;
        i64 count = 0;
        for (auto& [element, column] : columns) column = count++;
        for (const size_t cell : cells) {
            tree_.cells[cell].column = columns[value_of(cell).element];
            tree_.rows[tree_.cells[cell].row].columns = std::max(count, width);
        }
    }

    void set_columns() {
        i64 width = 0;
        for (const auto& [region, cells] : in_region_) {
            if (!is_on_chip(region)) continue;
            const i64 half = region == 0 ? 0 : half_length(region, cells);
            for (const size_t cell : cells) {
                const i64 place = region == 0 ? value_of(cell).rank : value_of(cell).element;
                tree_.cells[cell].column = half > 0 ? place % half : place;
                width = std::max(width, tree_.cells[cell].column + 1);
            }
        }
        if (width == 0) width = bound_.launch().block_threads();
        for (Tree::Row& row : tree_.rows) row.columns = width;
        for (const auto& [region, cells] : in_region_) {
            if (!is_on_chip(region) && !put_under_sources(cells, width)) put_in_order(cells, width);
        }
    }

    void count_rounds(const std::vector<TreeMoment>& row_moments) {
        std::vector<bool> works(tree_.rows.size());
        for (const Tree::Cell& cell : tree_.cells) {
            const auto is_moved = [&](size_t index) {
                const Tree::Cell& source = tree_.cells[index];
                return tree_.rows[source.row].region == tree_.rows[cell.row].region && source.column != cell.column;
            };
            if (cell.sources.size() > 1 || std::ranges::any_of(cell.sources, is_moved)) works[cell.row] = true;
        }
        std::optional<TreeMoment> last;
        for (size_t row = 0; row < tree_.rows.size(); ++row) {
            if (!works[row]) continue;
            if (std::exchange(last, row_moments[row]) != row_moments[row]) ++tree_.rounds;
            tree_.rows[row].round = tree_.rounds;
        }
    }

    /// A value that is read several rows further down goes down its column, as far as that is free.
    void keep_for_readers() {
        std::set<std::pair<size_t, i64>> taken;
        std::vector<size_t> last_reader(tree_.cells.size());
        for (const Tree::Cell& cell : tree_.cells) {
            taken.emplace(cell.row, cell.column);
            for (const size_t source : cell.sources) last_reader[source] = std::max(last_reader[source], cell.row);
        }
        for (size_t index = tree_.cells.size(); index-- > 0;) {
            Tree::Cell& cell = tree_.cells[index];
            size_t row = cell.row + 1;
            while (row < last_reader[index] && tree_.rows[row].columns == tree_.rows[cell.row].columns &&
                   taken.emplace(row, cell.column).second)
                ++row;
            cell.kept_until = row - 1;
        }
    }

    const BoundLaunch& bound_;
    const Lineage& lineage_;
    Tree& tree_;
    std::map<u32, std::vector<size_t>> in_region_;  ///< The cells.
};

/// Marks all that can be reached from `todo`, where `next` gives a cell's neighbours.
template <class Next>
void spread(std::vector<bool>& marked, std::vector<size_t> todo, Next next) {
    while (!todo.empty()) {
        const size_t cell = todo.back();
        todo.pop_back();
        marked[cell] = true;
        for (const size_t neighbour : next(cell)) {
            if (!marked[neighbour]) todo.push_back(neighbour);
        }
    }
}

void mark_sources(const Tree& tree, std::vector<bool>& marked, std::vector<size_t> ends) {
    spread(marked, std::move(ends), [&](size_t cell) -> const auto& { return tree.cells[cell].sources; });
}

}  // namespace

Tree tree_of(const BoundLaunch& bound, const Lineage& lineage) {
    Tree tree;
    const std::vector<TreeMoment> moments = CellFinder(bound, lineage, tree).run();
    Arrangement(bound, lineage, tree).run(moments);

    std::vector<size_t> outputs;
    for (size_t cell = 0; cell < tree.cells.size(); ++cell) {
        const Value& value = lineage[tree.cells[cell].value];
        if (value.is_written() && bound.regions[value.region].space == Space::global) outputs.push_back(cell);
    }
    std::vector<bool> is_used(tree.cells.size(), outputs.empty() || tree.truncated);
    mark_sources(tree, is_used, outputs);
    for (size_t cell = 0; cell < tree.cells.size(); ++cell) tree.cells[cell].is_used = is_used[cell];
    return tree;
}

std::vector<bool> cells_tied_to(const Tree& tree, size_t cell) {
    std::vector<std::vector<size_t>> readers(tree.cells.size());
    for (size_t reader = 0; reader < tree.cells.size(); ++reader) {
        for (const size_t source : tree.cells[reader].sources) readers[source].push_back(reader);
    }
    std::vector<bool> is_tied(tree.cells.size());
    mark_sources(tree, is_tied, {cell});
    spread(is_tied, {cell}, [&](size_t source) -> const auto& { return readers[source]; });
    return is_tied;
}

}  // namespace warplens
