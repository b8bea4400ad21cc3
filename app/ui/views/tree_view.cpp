// A block's shared array, round by round.

#include "analysis/trace/rounds.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr float names_width = 72;
constexpr float result_height = 40;
constexpr float tallest_round = 110;
constexpr float widest_cell = 72;
constexpr float tallest_cell = 44;

bool suits_a_tree(const Region& region) {
    constexpr u64 most_cells = 1024;
    return region.space == Space::shared && region.shape.count <= most_cells;
}

/// Of the shared arrays, the one that is written in the most rounds.
u32 busiest_array(const BoundLaunch& bound, const Trace& trace) {
    u32 busiest = 0;
    i64 most = -1;
    for (u32 index = 0; index < bound.regions.size(); ++index) {
        if (!suits_a_tree(bound.regions[index])) continue;
        const i64 rounds = std::ranges::count_if(rounds_of(bound, trace, trace.steps.size(), index).rounds,
                                                 [](const Round& round) { return !round.stores.empty(); });
        if (rounds <= most) continue;
        busiest = index;
        most = rounds;
    }
    return busiest;
}

Footer draw_tree(Frame& frame, Rect rect, const Gesture& gesture) {
    constexpr size_t most_rounds = 12;
    if (frame.detail == nullptr) return {};
    const u32 tile = busiest_array(frame.bound(), frame.trace());
    const Region& region = frame.bound().regions[tile];
    Rounds tree = rounds_of(frame.bound(), frame.trace(), frame.detail->steps, tile);
    while (tree.rounds.size() > 1 && tree.rounds.back().stores.empty()) tree.rounds.pop_back();
    tree.rounds.resize(std::min(tree.rounds.size(), most_rounds));
    const Rect names = rect.cut_left(px(names_width));
    const Rect last = rect.cut_bottom(px(result_height));
    const auto cells = static_cast<i64>(std::max<u64>(region.shape.count, 1));
    const float step = std::min(px(tallest_round), rect.height_of_each(tree.rounds.size()));
    const auto row = [&](size_t round) {
        return Grid{rect.min + ImVec2(0, px(8) + step * static_cast<float>(round)),
                    {std::min(px(widest_cell), rect.width_of_each(cells)), std::min(px(tallest_cell), step * 0.5F)},
                    cells};
    };
    for (size_t index = 0; index < tree.rounds.size(); ++index) {
        const Round& round = tree.rounds[index];
        const Grid grid = row(index);
        text({names.min.x, grid.bounds().centre().y}, index == 0 ? tr("load") : tr("round {}", index), note);
        for (const auto& [from, to] : round.links) {
            if (index == 0) break;  // The first round has no row above it.
            const bool focused = round.stores.at(to).writer == frame.focus.thread;
            line(row(index - 1).cell(from).bottom() + px(0, 2), grid.cell(to).top() - px(0, 2),
                 focused ? colour::text : colour::faint, focused ? 2.5F : 1.2F);
        }
        for (i64 cell = 0; cell < cells; ++cell) {
            const bool written = round.stores.contains(cell);
            draw_cell(grid.cell(cell), written ? Look::solid : Look::empty,
                      frame.thread_colour(written ? round.stores.at(cell).writer : 0));
            if (!written) continue;
            cell_text(grid.cell(cell), round.stores.at(cell).value, colour::ink, 3);
            if (grid.cell(cell).has_pointer())
                frame.offer({region.name, cell, round.stores.at(cell).writer}, gesture.hovered);
        }
    }
    if (!tree.result.empty()) {
        const ImVec2 start = row(tree.rounds.size() - 1).cell(0).bottom();
        arrow(start + px(0, 3), {start.x, last.min.y + px(2)}, colour::text, 2);
        text({rect.min.x, last.centre().y}, tree.result, mono(19));
    }
    return {.legend = {{Look::solid, tr("written in this round"), frame.block_colour(frame.trace().block)}},
            .caption = tr("The shared array {} of {}. A barrier lies between the rows.", region.name,
                          block_name(frame.launch(), frame.trace().block))};
}

bool accepts(const DocumentResult& result) {
    return has_output(result) && std::ranges::any_of(result.bound().regions, suits_a_tree);
}

}  // namespace

extern const ViewType tree_view{.id = "tree",
                                .title = phrase("Tree"),
                                .accepts = accepts,
                                .create = make_view<StatelessView<draw_tree>>,
                                .shows_shared = true};

}  // namespace warplens::ui
