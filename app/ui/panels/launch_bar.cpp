// The top of the screen while presenting.
#include "core/finding.h"
#include "ui/panels/launch_sliders.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float widest_title = 230;
constexpr float transport_width = 420;
constexpr float order_choice_width = 150;
constexpr float widest_slider = 330;
constexpr float all_sliders_width = 120;
constexpr float slider_gap = 14;
constexpr float rail_height = 20;
constexpr size_t most_sliders = 9;

/// The lesson's numbers that this kernel takes, as many as there is room for. Sizes come first in a lesson.
std::vector<const LessonNumber*> numbers_to_show(const Workspace& workspace, size_t room) {
    const Document& document = workspace.document;
    std::vector<const LessonNumber*> numbers;
    if (document.is_users()) return numbers;
    for (const LessonNumber& number : document.lesson()->numbers) {
        if (workspace.shows_slider(number) && numbers.size() < room) numbers.push_back(&number);
    }
    return numbers;
}

/// A label and a box over a track, or all three in one line where the cell is wide enough.
SliderPlace labelled_place(Rect cell, const Message& label, i64 value) {
    const float box_width = std::max(px(46), text_size(std::to_string(value), value_style(16)).x + px(14));
    if (cell.width() >= px(widest_slider - 70)) {
        cell = cell.inset(0, px(7));
        take_left(cell, label, {17, colour::muted}, 8);
        // The box keeps its width, so that the track does not move under the pointer.
        const Rect box = cell.cut_right(px(102), px(6));
        return {cell, box};
    }
    const Rect rail = cell.cut_bottom(px(rail_height));
    const Rect box = cell.cut_right(box_width, px(4));
    text_in(cell, label, {16, colour::muted});
    return {rail, box};
}

void slider_row(Workspace& workspace, const DocumentResult* shown, Rect row) {
    LaunchConfig launch = launch_in_force(workspace.document, shown);
    const size_t axes = slider_axes(workspace.document, shown);
    const size_t for_launch =
        axes * ((workspace.sliders.shows("grid") ? 1 : 0) + (workspace.sliders.shows("block") ? 1 : 0));
    const std::vector<const LessonNumber*> numbers = numbers_to_show(workspace, most_sliders - for_launch);
    if (!workspace.sliders.names.empty())
        all_sliders_button(workspace, row.cut_right(px(all_sliders_width), px(slider_gap)).inset(0, px(7)));
    const float width =
        std::min(px(widest_slider + 60),
                 (row.width() + px(slider_gap)) / static_cast<float>(std::max<size_t>(for_launch + numbers.size(), 1)));
    const auto next_cell = [&] { return row.cut_left(width - px(slider_gap), px(slider_gap)); };

    for (const bool is_grid : {true, false}) {
        if (!workspace.sliders.shows(is_grid ? "grid" : "block")) continue;
        Dim3& size = is_grid ? launch.grid : launch.block;
        for (size_t axis = 0; axis < axes; ++axis) {
            const Message name = is_grid ? tr("Blocks") : tr("Threads");
            const Message label = axes == 1 ? name : name + " " + axis_letters.substr(axis, 1);
            axis_slider(workspace, labelled_place(next_cell(), label, size[axis]), is_grid, size, axis);
        }
    }
    for (const LessonNumber* number : numbers) {
        const Rect cell = next_cell();
        if (number->choices.empty()) {
            number_slider(workspace, labelled_place(cell, number->name, workspace.document.numbers.at(number->name)),
                          *number);
        } else {
            number_choice(workspace, cell.inset(0, px(7)), *number);
        }
    }
}

/// Whether the order of the warps can be seen, or can change the result.
bool warp_order_matters(const Workspace& workspace, const Frame& frame) {
    return workspace.playback.steps_block || workspace.document.schedule != Schedule{} ||
           find_kind(frame.result.report.findings, FindingKind::race) != nullptr;
}

}  // namespace

void launch_bar(Workspace& workspace, const Session& session, const Frame* frame, const Rect& rect) {
    const Panel panel("launch", rect, px(16, 3));
    const Document& document = workspace.document;
    Rect sliders = panel.rest();
    Rect line = sliders.cut_top(px(34), px(1));

    const Message title =
        document.is_users() ? Message(document.original().file_name) : translated(document.lesson()->title);
    line.cut_left(fitted_text(line.left(), title, {21, colour::text, Face::strong}, px(widest_title)).width() + px(22));
    if (frame != nullptr && !document.before_launch && !workspace.shows_speed()) {
        transport(*frame, workspace.playback, workspace.document.schedule, line.cut_right(px(transport_width), px(8)));
        if (warp_order_matters(workspace, *frame)) {
            warp_order_choice(workspace.document.schedule,
                              line.cut_right(px(order_choice_width), px(8)).inset(0, px(1)));
            hint(tr("Warp order"));
        }
    }

    const LaunchConfig launch = workspace.shows_large_size() && session.timed()
                                    ? session.timed()->spec.launch
                                    : launch_in_force(document, session.shown());
    const Style style = mono(22, refusal_of(launch, 0) && !document.before_launch ? colour::fault : colour::text);
    std::string call = (session.shown() != nullptr ? session.shown()->bound().kernel_name : "") + chevrons(launch);
    if (fitted(style, call, line.width()).size < presented_size) call = chevrons(launch);
    text_in(line, workspace.input_error.empty() ? Message(launch_text(document, launch, call)) : workspace.input_error,
            workspace.input_error.empty() ? style : Style{18, colour::fault});
    slider_row(workspace, session.shown(), sliders);
}

}  // namespace warplens::ui
