// Many threads adding to few places: bins with their lost updates, and a block's sum round by round.
#include "ui/cell_rows.h"
#include "ui/views.h"

namespace warplens::ui {
namespace {

struct Round {
    std::map<i64, std::string> values;           ///< Of the cells written in it.
    std::vector<std::pair<i64, i64>> additions;  ///< From a cell to a cell.
    std::map<i64, ThreadId> writers;
};

struct Tree {
    std::vector<Round> rounds{1};
    std::string result;
};

Tree tree_of(const Frame& frame, u32 tile) {
    const Trace& trace = frame.detail->trace();
    Tree tree;
    std::map<ThreadId, std::vector<i64>> sources;
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        const Step& step = trace.steps[index];
        if (step.kind == StepKind::barrier_release) tree.rounds.emplace_back();
        if (step.kind != StepKind::access || index >= frame.detail->steps) continue;
        const Region& region = frame.job().regions[step.subject];
        for (const u32 lane : Lanes{step.at.lanes & ~step.marked}) {
            const ThreadId thread = step.at.lane_zero + lane;
            const i64 cell = elements_of(frame.job(), trace, step, lane).first;
            Round& round = tree.rounds.back();
            if (step.subject != tile) {
                if (writes(step.access) && region.space == Space::global) tree.result = element_name(region, cell);
            } else if (!writes(step.access)) {
                sources[thread].push_back(cell);
            } else {
                round.values[cell] = format_element(region.shape, trace.value(step, lane).data.data());
                round.writers[cell] = thread;
                for (const i64 source : std::exchange(sources[thread], {})) round.additions.emplace_back(source, cell);
            }
        }
    }
    return tree;
}

}  // namespace

Footer tree_view(Frame& frame, Rect rect, const Gesture& gesture, u32 tile) {
    constexpr size_t most_rounds = 12;
    if (frame.detail == nullptr) return {};
    const Region& region = frame.job().regions[tile];
    Tree tree = tree_of(frame, tile);
    tree.rounds.resize(std::min(tree.rounds.size(), most_rounds));
    const Rect names = rect.cut_left(px(92));
    const Rect last = rect.cut_bottom(px(40));
    const auto cells = static_cast<i64>(std::max<u64>(region.shape.count, 1));
    const float step = std::min(px(110), rect.height() / static_cast<float>(tree.rounds.size()));
    const auto row = [&](size_t round) {
        return Grid{rect.min + ImVec2(0, px(8) + step * static_cast<float>(round)),
                    {std::min(px(72), rect.width() / static_cast<float>(cells)), std::min(px(44), step * 0.5F)},
                    cells};
    };
    for (size_t index = 0; index < tree.rounds.size(); ++index) {
        const Round& round = tree.rounds[index];
        const Grid grid = row(index);
        text({names.min.x, grid.bounds().centre().y}, index == 0 ? tr("load") : tr("round {}", index), note);
        for (const auto& [from, to] : index == 0 ? decltype(round.additions){} : round.additions) {
            const bool focused = round.writers.at(to) == frame.focus.thread;
            line(row(index - 1).cell(from).bottom() + px(0, 2), grid.cell(to).top() - px(0, 2),
                 focused ? colour::text : colour::faint, focused ? 2.5F : 1.2F);
        }
        for (i64 cell = 0; cell < cells; ++cell) {
            const bool written = round.values.contains(cell);
            draw_cell(grid.cell(cell), written ? Look::solid : Look::empty,
                      frame.thread_colour(written ? round.writers.at(cell) : 0));
            if (!written) continue;
            cell_text(grid.cell(cell), round.values.at(cell), colour::ink, 3);
            if (grid.cell(cell).contains(ImGui::GetMousePos()))
                frame.offer({region.name, cell, round.writers.at(cell)}, gesture.hovered);
        }
    }
    if (!tree.result.empty()) {
        const ImVec2 start = row(tree.rounds.size() - 1).cell(0).bottom();
        arrow(start + px(0, 3), {start.x, last.min.y + px(2)}, colour::text, 2);
        text({rect.min.x, last.centre().y}, tree.result, mono(19));
    }
    return {.legend = {{Look::solid, tr("written in this round"), frame.block_colour(frame.detail->trace().block)}},
            .caption = tr("The shared array {} of {}. A barrier lies between the rows.", region.name,
                          block_name(frame.launch(), frame.detail->trace().block))};
}

Footer bins_view(Frame& frame, Rect rect, const Gesture& gesture, size_t output) {
    constexpr i64 across = 32;
    const Job& job = frame.job();
    const size_t input = output == 0 ? 1 : 0;
    const Rect names = rect.cut_left(px(66));
    const auto count = static_cast<i64>(job.buffer(input).shape.count);
    const Grid data{rect.min + px(0, 6),
                    {rect.width() / across, std::min(px(28), rect.height() / 16)},
                    across,
                    std::clamp<i64>(divide_up(count, across), 1, 3)};
    text({names.min.x, data.bounds().centre().y}, job.buffer(input).name, mono(19));
    buffer_cells(frame, data, input, gesture.hovered);
    mark_touches(frame, data, job.buffers[input]);
    rect.min.y = data.bounds().max.y;
    const Rect gap = rect.cut_top(px(26));
    if (count > data.count())
        text(gap.right(), tr("and {} more", grouped(count - data.count())), caption, Align::right);

    const Region& region = job.buffer(output);
    const auto bins = static_cast<i64>(region.shape.count);
    const Rect labels = rect.cut_bottom(px(30));
    const Grid row{rect.cut_bottom(px(44)).min, {rect.width() / static_cast<float>(bins), px(44)}, bins};
    text({names.min.x, row.bounds().centre().y}, region.name, mono(19));
    text({names.min.x, labels.centre().y}, tr("updates"), fitted(caption, tr("updates"), names.width() - px(4)));
    buffer_cells(frame, row, output, gesture.hovered);
    mark_touches(frame, row, job.buffers[output]);
    const auto records = frame.planes().writes(output, 0, bins);
    const auto values = frame.planes().values(output, 0, bins);
    const auto value = [&](i64 bin) {
        return std::max(0.0, to_double(region.shape.type, load_bits(&values[bin * region.shape.element_bytes()],
                                                                    size_of(region.shape.type))));
    };
    const bool races = find_kind(frame.outcome().findings, FindingKind::race) != nullptr;
    double tallest = 1;
    double total = 0;
    for (i64 bin = 0; bin < bins; ++bin)
        tallest = std::max({tallest, value(bin), static_cast<double>(records[bin].count)});
    const auto unit = static_cast<float>((rect.height() - px(8)) / tallest);
    for (i64 bin = 0; bin < bins; ++bin) {
        total += value(bin);
        const Rect foot = row.cell(bin).inset(row.pitch.x * 0.14F, 0);
        const auto part = [&](double from, double to) {
            return Rect{{foot.min.x, rect.max.y - px(6) - unit * static_cast<float>(to)},
                        {foot.max.x, rect.max.y - px(6) - unit * static_cast<float>(from)}};
        };
        const double top = races ? std::max<double>(records[bin].count, value(bin)) : value(bin);
        if (unit < px(7)) {
            draw_cell(part(0, value(bin)), Look::solid);
            if (top > value(bin)) draw_cell(part(value(bin), top), Look::missed);
        }
        for (int one = 0; unit >= px(7) && one < top; ++one)
            draw_cell(part(one, one + 1).inset(0, px(1)), one < value(bin) ? Look::solid : Look::missed);
        const std::string updates = grouped(records[bin].count);
        text({foot.centre().x, labels.centre().y}, updates, fitted(note, updates, row.pitch.x - px(4)), Align::centre);
    }
    Footer footer{.legend = {{Look::solid, tr("counted")}},
                  .caption = tr("The bins add up to {}, after {} of global memory.", grouped(static_cast<u64>(total)),
                                counted(frame.outcome().picture.totals[output].writes, "update"))};
    if (races) footer.legend.push_back({Look::missed, tr("lost")});
    return footer;
}

}  // namespace warplens::ui
