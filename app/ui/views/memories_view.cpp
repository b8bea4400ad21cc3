// A host program, call by call: what each does to the host's memory and to the device's.

#include "ui/views/parts/host_steps.h"

namespace warplens::ui {
namespace {

constexpr float console_height = 48;
constexpr float titles_height = 38;
constexpr float tallest_row = 52;
constexpr float names_width = 20;

using Kind = HostCall::Kind;

const HostArray* array_on(const HostStep& step, bool device) {
    const auto found = std::ranges::find_if(
        step.arrays, [&](const HostArray& it) { return (it.memory == MemoryKind::device) == device; });
    return found == step.arrays.end() ? nullptr : &*found;
}

void draw_array(const HostArray& array, bool in_use, Rect rect) {
    const auto cells = static_cast<i64>(array.first_elements.size());
    text(rect.cut_left(px(names_width)).left(), array.name, value_style(17, in_use ? colour::text : colour::faint));
    if (array.is_freed) {
        dashed_outline(rect.inset(1), colour::faint);
        text(rect.centre(), tr("freed"), caption, Align::centre);
        return;
    }
    const Grid grid{rect.min, {rect.width() / values_shown, rect.height()}, cells};
    for (i64 index = 0; index < cells; ++index) {
        const auto& [value, kernels] = array.first_elements[index];
        const Look sound = in_use ? Look::solid : Look::dim;
        const Look look = value ? sound : Look::empty;
        draw_cell(grid.cell(index), look, kernels > 0 ? colour::amber : colour::accent);
        cell_text(grid.cell(index), value ? std::to_string(*value) : "?", ink_on(look));
    }
}

void draw_call(const HostStep& step, bool is_fault, const Rect& rect) {
    const bool copies = step.call.kind == Kind::copy && step.error.empty();
    const ImU32 ink = is_fault || !step.error.empty() ? colour::fault : colour::text;
    const std::string name = short_name(step.call);
    fitted_text(rect.centre() - px(0, copies ? 7 : 0), name, mono(15, ink), rect.width() - px(6), Align::centre);
    const ImVec2 left = rect.left() + px(12, 9);
    const ImVec2 right = rect.right() + px(-12, 9);
    if (copies) arrow(step.call.to_device ? left : right, step.call.to_device ? right : left, colour::text, 2);
}

Footer draw_memories(Frame& frame, Rect rect, const Gesture& /*gesture*/) {
    const ProgramTrace& run = frame.result.program.value();
    const size_t done = host_steps_done(frame);
    draw_console(run, done, rect.cut_bottom(px(console_height)).cut_top(px(bar_row)));
    rect.cut_bottom(px(8));
    const float side = rect.width() * (is_presenting() ? 0.405F : 0.39F);
    const std::array<Rect, 2> sides{rect.cut_left(side), rect.cut_right(side)};
    for (const bool device : {false, true}) {
        const Rect& column = sides.at(device ? 1 : 0);
        outline(column, colour::line, 1, 8);
        text(column.top() + px(0, 18), device ? tr("Device memory") : tr("Host memory"), heading, Align::centre);
    }
    rect.cut_top(px(titles_height));
    const float height =
        std::min(px(tallest_row), (rect.height() - px(6)) / static_cast<float>(std::max<size_t>(run.steps.size(), 1)));
    Footer footer{.legend = {{Look::solid, tr("input")},
                             {Look::solid, tr("result"), colour::amber},
                             {Look::empty, tr("? is garbage")}}};
    for (size_t index = 0; index < done; ++index) {
        const HostStep& step = run.steps[index];
        const Rect middle = rect.cut_top(height);
        draw_call(step, run.has_problem_on(step.call.line), middle);
        for (const bool device : {false, true}) {
            const HostArray* array = array_on(step, device);
            const Rect& column = sides.at(device ? 1 : 0);
            if (array == nullptr) continue;
            draw_array(*array, array->name == step.call.array || array->name == step.call.source,
                       Rect{{column.min.x, middle.min.y}, {column.max.x, middle.max.y}}.inset(
                           px(is_presenting() ? 6 : 12), height * 0.1F));
        }
        const bool pointed = Rect{{sides[0].min.x, middle.min.y}, {sides[1].max.x, middle.max.y}}.has_pointer();
        if (is_explained(frame, pointed, index, footer)) footer.caption = step.note;
    }
    if (footer.caption.empty()) footer.caption = run.origin + ".";
    return footer;
}

Message memories_sentence(const DocumentResult& result) {
    return summarise_copies(result.program.value());
}

}  // namespace

extern const ViewType memories_view{.id = "memories",
                                    .sentence = memories_sentence,
                                    .create = make_view<StatelessView<draw_memories>>,
                                    .colouring = Colouring::none,
                                    .shows_program = true,
                                    .shows_inputs = true};

}  // namespace warplens::ui
