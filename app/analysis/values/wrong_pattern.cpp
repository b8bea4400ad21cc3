#include "analysis/values/wrong_pattern.h"

#include <cmath>
#include <functional>
#include <ranges>

namespace warplens {
namespace {

/// Some of a buffer's elements, which a sentence can name.
struct Trait {
    Message words;
    std::function<bool(u64 element)> holds;
};

void add_places(std::vector<Trait>& traits, const Shape& shape, const std::vector<u64>& wrong) {
    const u64 count = shape.count;
    if (shape.columns == 0) {
        const u64 size = wrong.size();
        traits.push_back({tr_count(size, "It is the last element.", "They are the last {}."),
                          [=](u64 at) { return at >= count - size; }});
        traits.push_back(
            {tr_count(size, "It is the first element.", "They are the first {}."), [=](u64 at) { return at < size; }});
        traits.push_back(
            {tr("They lie at the two ends."), [=](u64 at) { return at < size / 2 || at >= count - size / 2; }});
        return;
    }
    const u64 columns = shape.columns;
    const u64 rows = shape.rows();
    const auto depth = [=](u64 at) {
        return std::min({at % columns, columns - 1 - at % columns, at / columns, rows - 1 - at / columns});
    };
    const auto over_wrong = [&](auto measure) { return std::ranges::minmax(wrong | std::views::transform(measure)); };
    const auto [top, bottom] = over_wrong([=](u64 at) { return at / columns; });
    const auto [left, right] = over_wrong([=](u64 at) { return at % columns; });
    traits.push_back({tr_count(rows - top, "All lie in the last row.", "All lie in the last {} rows."),
                      [=, first = top](u64 at) { return at / columns >= first; }});
    traits.push_back({tr_count(bottom + 1, "All lie in the first row.", "All lie in the first {} rows."),
                      [=, last = bottom](u64 at) { return at / columns <= last; }});
    traits.push_back({tr_count(columns - left, "All lie in the last column.", "All lie in the last {} columns."),
                      [=, first = left](u64 at) { return at % columns >= first; }});
    traits.push_back({tr_count(right + 1, "All lie in the first column.", "All lie in the first {} columns."),
                      [=, last = right](u64 at) { return at % columns <= last; }});
    const u64 deepest = over_wrong(depth).max;
    traits.push_back({tr_count(deepest + 1, "All lie on the border.", "All lie within {} of the border."),
                      [=](u64 at) { return depth(at) <= deepest; }});
    if (wrong.size() < 2) return;
    traits.push_back({tr("All lie in row {}.", top), [=, row = top](u64 at) { return at / columns == row; }});
    traits.push_back(
        {tr("All lie in column {}.", left), [=, column = left](u64 at) { return at % columns == column; }});
}

void add_writers(std::vector<Trait>& traits, const RunResult& result, size_t buffer, const std::vector<u64>& wrong) {
    const LaunchConfig launch = result.bound().launch();
    const auto writer = [&result, buffer](u64 at) { return writer_of(result.maps.write_record(buffer, at)); };
    const std::optional<ThreadId> first = writer(wrong.front());
    const std::optional<ThreadId> last = writer(wrong.back());
    // An element of a histogram has many writers, and its last says nothing.
    if (!first || !last || wrong.size() < 2 || result.maps.totals[buffer].rewritten > 0) return;
    const auto add = [&](const Message& words, auto holds) {
        traits.push_back({words, [=](u64 at) { return writer(at) && holds(*writer(at)); }});
    };
    const u32 block = launch.block_of(*first);
    if (block == launch.block_of(*last)) {
        add(block + 1 == launch.grid.count() ? tr("All are written by the last block.")
                                             : tr("All are written by {}.", block_name(launch, block)),
            [=](ThreadId it) { return launch.block_of(it) == block; });
        return;
    }
    const u32 rank = launch.rank_of(*first);
    const auto index = [=](ThreadId it) { return launch.block.at(launch.rank_of(it)); };
    add(rank + 1 == launch.block_threads() ? tr("Each is written by the last thread of a block.")
                                           : tr("Each is written by a thread {}.", rank),
        [=](ThreadId it) { return launch.rank_of(it) == rank; });
    for (size_t axis = 0; launch.block.rank() > 1 && axis < launch.block.rank(); ++axis) {
        add(tr("Each is written by a thread whose threadIdx.{} is {}.", "xyz"[axis], index(*first)[axis]),
            [=](ThreadId it) { return index(it)[axis] == index(*first)[axis]; });
    }
    const auto depth = [=](ThreadId it) {
        u32 least = launch.block_threads();
        for (size_t axis = 0; axis < launch.block.rank(); ++axis)
            least = std::min({least, index(it)[axis], launch.block[axis] - 1 - index(it)[axis]});
        return least;
    };
    const u32 deepest =
        std::ranges::max(wrong | std::views::transform([&](u64 at) { return depth(writer(at).value_or(0)); }));
    add(tr_count(deepest + 1, "Each is written by a thread at the edge of its block.",
                 "Each is written by a thread within {} of the edge of its block."),
        [=](ThreadId it) { return depth(it) <= deepest; });
}

Message shared_error(const Shape& shape, const Bytes& values, const std::vector<u64>& wrong, const Bytes& expected) {
    constexpr size_t fewest = 3;
    if (shape.channels > 1 || wrong.size() < fewest) return {};
    const auto got = [&](u64 at) { return number_at(shape.type, values.data() + at * size_of(shape.type)); };
    const auto wanted = [&](u64 at) { return number_at(shape.type, expected.data() + at * size_of(shape.type)); };
    const auto all = [&](auto holds) { return std::ranges::all_of(wrong, holds); };
    const auto is_near = [](double one, double other) { return std::abs(one - other) <= 1e-3 * std::abs(other); };
    if (all([&](u64 at) { return got(at) == 0; })) return tr("Each is 0.");
    const double excess = got(wrong[0]) - wanted(wrong[0]);
    if (all([&](u64 at) { return is_near(got(at) - wanted(at), excess); }))
        return excess > 0 ? tr("Each is too high by {:.4g}.", excess) : tr("Each is too low by {:.4g}.", -excess);
    const double ratio = got(wrong.back()) / wanted(wrong.back());
    if (all([&](u64 at) { return is_near(got(at), ratio * wanted(at)); }) && !is_near(ratio, 1))
        return tr("Each is {:.4g} times what it should be.", ratio);
    if (all([&](u64 at) { return at == 0 || got(at) == wanted(at - 1); }))
        return tr("Each has the value of the element before.");
    if (all([&](u64 at) { return at + 1 == shape.count || got(at) == wanted(at + 1); }))
        return tr("Each has the value of the next element.");
    if (all([&](u64 at) { return got(at) < wanted(at); })) return tr("All are too low.");
    return all([&](u64 at) { return got(at) > wanted(at); }) ? tr("All are too high.") : Message();
}

}  // namespace

// The trait that all wrong elements share with the fewest right ones.
Message place_of_wrong(const RunResult& result, size_t buffer, const std::vector<u64>& wrong) {
    const Shape& shape = result.bound().buffer(buffer).shape;
    std::vector<Trait> traits;
    add_places(traits, shape, wrong);
    if (result.maps.has_owners) add_writers(traits, result, buffer, wrong);
    // One that most elements have, or that is far wider than the fault, is chance.
    constexpr u64 widest = 4;
    u64 fewest = std::min(shape.count * 2 / 3, widest * wrong.size()) + 1;
    Message best;
    for (const Trait& trait : traits) {
        if (!std::ranges::all_of(wrong, trait.holds)) continue;
        const auto having = static_cast<u64>(std::ranges::count_if(std::views::iota(u64{0}, shape.count), trait.holds));
        if (having >= fewest) continue;
        fewest = having;
        best = trait.words;
    }
    return best;
}

Message pattern_of_wrong(const RunResult& result, size_t buffer, const std::vector<u64>& wrong, const Bytes& expected) {
    const BitSet& written = result.maps.used[buffer].written;
    const Message trait = place_of_wrong(result, buffer, wrong);
    if (std::ranges::none_of(wrong, [&](u64 at) { return written.size() > 0 && written.contains(at); }))
        return trait + (trait.empty() ? "" : " ") +
               tr_count(wrong.size(), "No thread writes it.", "No thread writes them.");
    return trait.empty()
               ? shared_error(result.bound().buffer(buffer).shape, result.maps.values(buffer), wrong, expected)
               : trait;
}

}  // namespace warplens
