#include "ui/views/parts/tie_marks.h"

namespace warplens::ui {
namespace {

/// Rectangles that cover those of the elements which the grid shows: one for a row, a column or a tile.
std::vector<Rect> boxes_around(const Grid& grid, const std::set<i64>& elements) {
    std::vector<Rect> boxes;
    std::map<std::pair<i64, i64>, size_t> by_last_run;
    const auto end = elements.lower_bound(grid.first + grid.count());
    for (auto next = elements.lower_bound(grid.first); next != end;) {
        const i64 first = *next;
        i64 last = first;
        for (++next; next != end && *next == last + 1 && (*next - grid.first) % grid.columns != 0; ++next) ++last;

        const auto above = by_last_run.extract({first - grid.columns, last - grid.columns});
        const size_t box = above ? above.mapped() : boxes.size();
        if (!above) boxes.push_back(grid.cell(first));
        boxes[box].max = grid.cell(last).max;
        by_last_run[{first, last}] = box;
    }
    return boxes;
}

}  // namespace

void mark_ties(const Frame& frame, const Grid& grid, u32 region) {
    const auto tied = frame.ties->elements.find(region);
    if (tied == frame.ties->elements.end()) return;
    for (const Rect& box : boxes_around(grid, tied->second)) {
        if (!box.is_visible()) continue;
        outline(box.inset(-px(1)), colour::ink, 3, 5);
        outline(box.inset(-px(2)), colour::text, 2, 5);
    }
}

Message describe_ties(const Frame& frame) {
    const Message name = element_name(frame.bound().regions[frame.focus.region], frame.focus.element.value_or(0));
    const Message elements = counted(frame.ties->count(frame.bound()), "element");
    Message words = frame.ties->is_reach ? tr("Outlined: the {} that {} goes into.", elements, name)
                                         : tr("Outlined: the {} that {} comes from.", elements, name);
    if (frame.ties->is_partial) return words + " " + tr("There may be more: the launch is too long to follow in full.");
    if (frame.ties_go_on) words += " " + tr("That is in {} alone.", block_name(frame.launch(), frame.trace().block));
    return words;
}

}  // namespace warplens::ui
