// Each mistake is an index formula. It is named only if it puts every sampled writer on the element that it wrote.
#include "analysis/index_advice.h"

#include "compiler/kernel_cache.h"

namespace warplens {
namespace {

struct Write {
    i64 element = 0;
    Dim3 block;
    Dim3 thread;
};

/// A thread's place along one axis, from its block's and its own index.
using Coordinate = std::function<i64(const Write&, size_t axis)>;

/// `y * row_length + x`, where x is the coordinate along `x_axis`. A launch of one dimension has no row length.
struct IndexFormula {
    size_t x_axis = 0;
    i64 row_length = 0;
};

class Writers {
public:
    Writers(const BoundLaunch& bound, const AccessMaps& maps, size_t buffer)
        : launch_(bound.launch()), shape_(bound.buffer(buffer).shape), totals_(maps.totals[buffer]) {
        constexpr u64 most_samples = 20'000;
        if (maps.data.empty() || !maps.has_owners || totals_.written == 0 || totals_.passes > 1 || extent(2) > 1)
            return;
        // The step is odd, so that it does not keep to one column.
        const u64 step = (totals_.written / most_samples) | 1U;
        for (u64 element = 0; element < shape_.count; element += step) {
            const std::optional<ThreadId> writer = writer_of(maps.write_record(buffer, element));
            if (!writer) continue;
            writes_.push_back({static_cast<i64>(element), launch_.grid.at(launch_.block_of(*writer)),
                               launch_.block.at(launch_.rank_of(*writer))});
        }
    }

    /// For a formula that is wrong whatever the size of the grid.
    [[nodiscard]] Message wrong_formula(bool has_overrun) const {
        if (const std::optional<IndexFormula> usual = fit(usual_coordinate()))
            return wrong_row_length(*usual, has_overrun);
        for (const u32 axes : {1U, 2U, 3U}) {
            const auto with_grid_size = [&](const Write& it, size_t axis) {
                const u32 size = ((axes >> axis) & 1U) != 0 ? launch_.grid[axis] : launch_.block[axis];
                return i64{it.block[axis]} * size + it.thread[axis];
            };
            if (fit(with_grid_size))
                return tr(
                    "The index multiplies blockIdx by gridDim, the number of blocks. It needs blockDim, their size.");
        }
        if (fit([](const Write& it, size_t axis) { return i64{it.thread[axis]}; }))
            return tr("Every block writes the same elements: add blockIdx * blockDim to the index.");
        if (fit([](const Write& it, size_t axis) { return i64{it.block[axis]}; }))
            return tr("The threads of a block all write one element: the index needs blockIdx * blockDim + threadIdx.");
        if (fit([](const Write& it, size_t axis) { return i64{it.block[axis]} + it.thread[axis]; }))
            return tr("The index adds blockIdx to threadIdx: multiply blockIdx by blockDim first.");
        return {};
    }

    /// For a grid whose threads all do their part, but that is too small or lies the wrong way round.
    [[nodiscard]] Message small_grid(u64 idle_threads) const {
        const std::optional<IndexFormula> usual = fit(usual_coordinate());
        const Message round_up = tr("Round the grid up with (n + threads - 1) / threads, or loop with a grid stride.");
        if (!usual || usual->row_length == 0) {
            const bool all_write = idle_threads == 0 && totals_.written == launch_.threads();
            return all_write && (usual || totals_.rewritten == 0) && extent(1) == 1 ? round_up : Message();
        }
        const size_t x = usual->x_axis;
        const size_t y = 1 - x;
        const auto columns = static_cast<u64>(usual->row_length);
        const u64 rows = divide_up(shape_.count, columns);
        if (totals_.written != std::min(extent(x), columns) * std::min(extent(y), rows)) return {};
        if (u64{launch_.grid[y]} * launch_.block[x] >= columns && u64{launch_.grid[x]} * launch_.block[y] >= rows) {
            return tr("The grid's x and y are the wrong way round: {} must cover the {}, and {} the {}.",
                      x == 0 ? "x" : "y", counted(columns, "column"), x == 0 ? "y" : "x", counted(rows, "row"));
        }
        return tr("The grid covers {} by {} of {} by {}: round it up along both, with (n + threads - 1) / threads.",
                  extent(x), extent(y), columns, rows);
    }

private:
    [[nodiscard]] u64 extent(size_t axis) const { return u64{launch_.grid[axis]} * launch_.block[axis]; }

    [[nodiscard]] Coordinate usual_coordinate() const {
        return [this](const Write& it, size_t axis) {
            return i64{it.block[axis]} * launch_.block[axis] + it.thread[axis];
        };
    }

    [[nodiscard]] std::optional<IndexFormula> fit(const Coordinate& coordinate) const {
        for (const size_t x : {0, 1}) {
            IndexFormula formula{x};
            const auto lower =
                std::ranges::find_if(writes_, [&](const Write& it) { return coordinate(it, 1 - x) > 0; });
            if (lower != writes_.end())
                formula.row_length = (lower->element - coordinate(*lower, x)) / coordinate(*lower, 1 - x);
            const auto explains = [&](const Write& it) {
                return it.element == coordinate(it, 1 - x) * formula.row_length + coordinate(it, x);
            };
            const bool has_rows = lower == writes_.end() || (formula.row_length > 1 && extent(1) > 1);
            if (writes_.size() > 1 && has_rows && std::ranges::all_of(writes_, explains)) return formula;
        }
        return std::nullopt;
    }

    /// As in y * H + x. The true row length is the buffer's, or else the one that the guard lets x reach.
    [[nodiscard]] Message wrong_row_length(const IndexFormula& formula, bool has_overrun) const {
        const auto used = static_cast<u64>(formula.row_length);
        if (used == 0 || shape_.count % used != 0) return {};
        const u64 wanted = shape_.count / used;
        u64 reach = 0;
        for (const Write& it : writes_) reach = std::max<u64>(reach, usual_coordinate()(it, formula.x_axis) + 1);
        const bool is_guarded = reach < extent(formula.x_axis) || reach > used || has_overrun;
        // A right index under a guard with W and H swapped writes alike. Only the grid or the shape tells them apart.
        const bool fits_used = extent(formula.x_axis) >= used && extent(1 - formula.x_axis) >= wanted;
        const bool is_swapped =
            shape_.columns > 0 ? shape_.columns == wanted : reach == wanted && is_guarded && !fits_used;
        if (wanted == used || !is_swapped || extent(formula.x_axis) < wanted) return {};
        return tr("The index multiplies the row by {}, the number of rows. It needs {}, the length of a row.", used,
                  wanted);
    }

    const LaunchConfig& launch_;
    Shape shape_;
    BufferTotals totals_;
    std::vector<Write> writes_;
};

/// The compiler has seen `out[i] == x;` as a statement that does nothing.
Message advice_on_no_writes(const BoundLaunch& bound) {
    const std::vector<std::string_view> lines = split(bound.kernel->device_text, '\n');
    for (const Diagnostic& warning : bound.kernel->warnings) {
        if (warning.message.str().find("has no effect") != std::string::npos && warning.line > 0 &&
            std::cmp_less_equal(warning.line, lines.size()) && lines[warning.line - 1].find("==") != std::string::npos)
            return tr("Line {} compares with ==, and stores nothing. To assign, write =.", warning.line);
    }
    return {};
}

}  // namespace

Message advice_on_holes(const BoundLaunch& bound, const AccessMaps& maps, size_t buffer) {
    if (maps.totals[buffer].writes == 0) return advice_on_no_writes(bound);
    const Writers writers(bound, maps, buffer);
    const bool has_overrun = std::ranges::count(maps.bad_accesses, bound.buffers[buffer], &BadAccesses::region) > 0;
    const Message wrong = writers.wrong_formula(has_overrun);
    return wrong.empty() ? writers.small_grid(maps.threads_idle) : wrong;
}

Message advice_on_overrun(const BoundLaunch& bound, const AccessMaps& maps, const BadAccesses& bad) {
    const LaunchConfig& launch = bound.launch();
    const Region& region = bound.regions[bad.region];
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        // A kernel mostly reads where it writes, so any array of that size can show the formula.
        if (bound.buffer(buffer).shape.count != region.shape.count) continue;
        if (Message wrong = Writers(bound, maps, buffer).wrong_formula(true); !wrong.empty()) return wrong;
    }
    const Dim3 block = launch.grid.at(launch.block_of(bad.thread));
    const Dim3 thread = launch.block.at(launch.rank_of(bad.thread));
    const u64 x = u64{block.x} * launch.block.x + thread.x;
    const u64 y = u64{block.y} * launch.block.y + thread.y;
    const u64 elements = region.shape.count * region.group;
    const bool has_guard = maps.threads_idle > 0;
    if (launch.grid.y * launch.block.y > 1) {
        const bool is_spare = region.shape.columns > 0 ? x >= region.shape.columns || y >= region.shape.rows()
                                                       : launch.threads() > elements;
        if (is_spare && !has_guard) {
            return tr(
                "Test both coordinates first, as in if (x < W && y < H): a grid that is rounded up hangs over two "
                "edges.");
        }
    } else if (x >= elements && !has_guard) {
        return tr("Test the index first, as in if (i < n): a grid that is rounded up has spare threads.");
    }
    return tr("Compare the index that is used on that line with the one that the guard tests, and with the size of {}.",
              region.name);
}

}  // namespace warplens
