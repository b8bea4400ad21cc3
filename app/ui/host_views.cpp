// A host program's run: what each call does to the two memories, and when each side is busy.
#include <cmath>

#include "ui/cell_rows.h"
#include "ui/panels.h"
#include "ui/views.h"

namespace warplens::ui {
namespace {

using Kind = HostCall::Kind;

void draw_console(const HostRun& run, size_t done, Rect rect) {
    std::string output;
    for (size_t index = 0; index < done; ++index) output += run.steps[index].output;
    fill(rect, colour::well, 6);
    rect = rect.inset(px(14), px(6));
    text(rect.cut_left(px(84)).cut_top(px(28)).left(), tr("Output"), caption);
    const std::vector<std::string_view> lines = split(trimmed(output), '\n');
    const auto rows = std::max<size_t>(1, static_cast<size_t>(rect.height() / px(24)));
    const size_t columns = std::min<size_t>(3, divide_up(lines.size(), rows));
    const float width = rect.width() / static_cast<float>(columns);
    for (size_t index = 0; index < std::min(lines.size(), rows * columns); ++index) {
        const size_t column = index / rows;
        const ImVec2 place =
            rect.min + ImVec2(width * static_cast<float>(column), px(14 + 24 * static_cast<float>(index % rows)));
        text(place, lines[index], fitted(mono(17), lines[index], width - px(8)));
    }
}

const HostArray* array_on(const HostStep& step, bool device) {
    const auto found = std::ranges::find_if(
        step.arrays, [&](const HostArray& it) { return (it.memory == HostMemory::device) == device; });
    return found == step.arrays.end() ? nullptr : &*found;
}

void draw_array(const HostArray& array, u64 count, bool in_use, Rect rect) {
    const auto cells = static_cast<i64>(std::min<u64>(count, values_shown));
    text(rect.cut_left(px(26)).left(), array.name, mono(17, in_use ? colour::text : colour::faint));
    if (array.is_freed) {
        dashed_outline(rect.inset(1), colour::faint);
        text(rect.centre(), tr("freed"), caption, Align::centre);
        return;
    }
    const Grid grid{rect.min, {rect.width() / values_shown, rect.height()}, cells};
    for (i64 index = 0; index < cells; ++index) {
        const Look look = array.is_garbage ? Look::empty : (in_use ? Look::solid : Look::dim);
        draw_cell(grid.cell(index), look, array.kernels > 0 ? colour::amber : colour::accent);
        cell_text(grid.cell(index),
                  array.is_garbage || std::cmp_greater_equal(index, array.values.size())
                      ? "?"
                      : std::to_string(array.values[index]),
                  ink_on(look));
    }
}

std::string short_name(const HostCall& call) {
    return call.kind == Kind::launch ? call.function + "<<<…>>>" : call.function;
}

void draw_call(const HostStep& step, bool is_fault, const Rect& rect) {
    const bool copies = step.call.kind == Kind::copy && step.error.empty();
    const ImU32 ink = is_fault || !step.error.empty() ? colour::fault : colour::text;
    const std::string name = short_name(step.call);
    text(rect.centre() - px(0, copies ? 7 : 0), name, fitted(mono(15, ink), name, rect.width() - px(14)),
         Align::centre);
    const ImVec2 left = rect.left() + px(12, 9);
    const ImVec2 right = rect.right() + px(-12, 9);
    if (copies) arrow(step.call.to_device ? left : right, step.call.to_device ? right : left, colour::text, 2);
}

ImU32 colour_of(const HostCall& call) {
    if (call.kind == Kind::copy) return call.to_device ? colour::accent : colour::pink;
    if (call.kind == Kind::launch) return colour::amber;
    return call.kind == Kind::work ? colour::good : rgb(palette::owners[6]);
}

/// Inside the bar if it fits, and otherwise above it unless another label is there.
void label_bar(const Rect& bar, const std::string& label, const Rect& bounds, std::array<float, 2>& free_from) {
    const float width = text_size(label, mono(14)).x;
    if (width + px(8) <= bar.width()) {
        text(bar.centre(), label, mono(std::min(17.0F, 14 * (bar.width() - px(8)) / width), colour::ink),
             Align::centre);
        return;
    }
    const float left = std::max(bounds.min.x, std::min(bar.centre().x - width / 2, bounds.max.x - width));
    for (size_t level = 0; level < free_from.size(); ++level) {
        if (left < free_from.at(level)) continue;
        const Rect placed = text({left, bar.min.y - px(16 + 21 * static_cast<float>(level))}, label, mono(14));
        line(bar.top() - px(0, 2), {bar.centre().x, placed.max.y}, colour::faint, 1);
        for (size_t lower = 0; lower <= level; ++lower)
            free_from.at(lower) = std::max(free_from.at(lower), lower == level ? placed.max.x + px(8) : bar.max.x);
        return;
    }
}

/// The call under the pointer, or else the one that the playback has just made.
bool is_explained(const Frame& frame, bool pointed, size_t index, const Footer& footer) {
    if (pointed && ImGui::IsWindowHovered()) return true;
    return index + 1 == host_steps_done(frame) && frame.state.playback.blocks && footer.caption.empty();
}

double tick_for(double end) {
    const double unit = std::pow(10.0, std::floor(std::log10(end / 2)));
    return unit * (end / unit > 12 ? 5 : (end / unit > 5 ? 2 : 1));
}

}  // namespace

size_t host_steps_done(const Frame& frame) {
    const size_t all = frame.shown.extras.host.value().steps.size();
    return std::min(all, static_cast<size_t>(frame.state.playback.blocks.value_or(static_cast<double>(all))));
}

Footer memories_view(Frame& frame, Rect rect) {
    const HostRun& run = frame.shown.extras.host.value();
    const size_t done = host_steps_done(frame);
    draw_console(run, done, rect.cut_bottom(px(48)).cut_top(px(40)));
    rect.cut_bottom(px(8));
    const float side = rect.width() * 0.39F;
    const std::array<Rect, 2> sides{rect.cut_left(side), rect.cut_right(side)};
    for (const bool device : {false, true}) {
        outline(sides.at(device ? 1 : 0), colour::line, 1, 8);
        text(sides.at(device ? 1 : 0).top() + px(0, 18), device ? tr("Device memory") : tr("Host memory"), heading,
             Align::centre);
    }
    rect.cut_top(px(38));
    const float height =
        std::min(px(52), (rect.height() - px(6)) / static_cast<float>(std::max<size_t>(run.steps.size(), 1)));
    Footer footer{.legend = {{Look::solid, tr("input")},
                             {Look::solid, tr("result"), colour::amber},
                             {Look::empty, tr("? is garbage")}}};
    for (size_t index = 0; index < done; ++index) {
        const HostStep& step = run.steps[index];
        const Rect middle = rect.cut_top(height);
        draw_call(step, std::ranges::count(run.problems, step.call.line, &HostProblem::line) > 0, middle);
        for (const bool device : {false, true}) {
            const HostArray* array = array_on(step, device);
            const Rect& column = sides.at(device ? 1 : 0);
            if (array == nullptr) continue;
            draw_array(*array, frame.job().buffer(0).shape.count,
                       array->name == step.call.array || array->name == step.call.source,
                       Rect{{column.min.x, middle.min.y}, {column.max.x, middle.max.y}}.inset(px(12), height * 0.1F));
        }
        const bool pointed =
            Rect{{sides[0].min.x, middle.min.y}, {sides[1].max.x, middle.max.y}}.contains(ImGui::GetMousePos());
        if (is_explained(frame, pointed, index, footer)) footer.caption = step.note;
    }
    if (footer.caption.empty()) footer.caption = run.origin + ".";
    return footer;
}

Footer timeline_view(Frame& frame, Rect rect) {
    const HostRun& run = frame.shown.extras.host.value();
    const size_t done = host_steps_done(frame);
    double end = 1e-6;
    for (const HostStep& step : run.steps)
        end = std::max({end, step.on_host.value_or(Stretch{}).end, step.on_device.value_or(Stretch{}).end});
    const bool prints_much =
        std::ranges::any_of(run.steps, [](const HostStep& step) { return std::ranges::count(step.output, '\n') > 1; });
    draw_console(run, done, rect.cut_bottom(px(prints_much ? 118 : 48)).inset(0, px(4)));
    const Rect names = rect.cut_left(px(84));
    rect.cut_right(px(26));
    const Rect axis = rect.cut_bottom(px(34));
    const auto x_of = [&](double seconds) { return rect.min.x + rect.width() * static_cast<float>(seconds / end); };
    for (int tick = 0; tick * tick_for(end) <= end; ++tick) {
        const float x = x_of(tick * tick_for(end));
        line({x, rect.min.y + px(10)}, {x, rect.max.y}, colour::empty, 1);
        text({x, axis.centre().y - px(3)}, tick == 0 ? "0" : format_seconds(tick * tick_for(end) * 1.0001), caption,
             Align::centre);
    }
    const float height = std::min(px(72), rect.height() * 0.22F);
    const std::array<float, 2> middles{rect.min.y + rect.height() * 0.32F, rect.min.y + rect.height() * 0.82F};
    text({names.min.x, middles[0]}, tr("Host"), fitted(heading, tr("Host"), px(78)));
    text({names.min.x, middles[1]}, tr("Device"), fitted(heading, tr("Device"), px(78)));
    const auto bar_of = [&](Stretch stretch, size_t lane) {
        return Rect{{x_of(stretch.start), middles.at(lane) - height / 2},
                    {std::max(x_of(stretch.end) - 1, x_of(stretch.start) + px(3)), middles.at(lane) + height / 2}};
    };
    Footer footer{.legend = {{Look::solid, tr("copy in")},
                             {Look::solid, tr("kernel"), colour::amber},
                             {Look::solid, tr("copy out"), colour::pink},
                             {Look::solid, tr("host work"), colour::good}}};
    std::array<float, 2> free_from{};
    for (size_t index = 0; index < done; ++index) {
        const HostStep& step = run.steps[index];
        if (!step.on_host) continue;
        const Rect bar = bar_of(*step.on_host, 0);
        const bool is_fault =
            !step.error.empty() || std::ranges::count(run.problems, step.call.line, &HostProblem::line) > 0;
        draw_cell(bar, is_fault ? Look::stray : Look::solid, colour_of(step.call));
        label_bar(bar, short_name(step.call), rect.inset(-px(24), 0), free_from);
        bool pointed = bar.inset(-px(3), 0).contains(ImGui::GetMousePos());
        if (step.on_device) {
            const Rect queued = bar_of(*step.on_device, 1);
            arrow({bar.min.x + 1, bar.max.y + px(2)}, {queued.min.x + 1, queued.min.y - px(3)},
                  dimmed(colour_of(step.call), 0.8F), 1.5F);
            draw_cell(queued, Look::solid, colour_of(step.call));
            const std::string length = format_seconds(step.on_device->end - step.on_device->start);
            if (text_size(length, body).x + px(6) < queued.width())
                text(queued.centre(), length, {16, colour::ink}, Align::centre);
            pointed |= queued.inset(-px(3), 0).contains(ImGui::GetMousePos());
        }
        if (is_explained(frame, pointed, index, footer))
            footer.caption = tr("Line {}, {} on the host. {}", step.call.line,
                                format_seconds(step.on_host->end - step.on_host->start), step.note);
    }
    if (footer.caption.empty()) footer.caption = run.origin + ".";
    return footer;
}

}  // namespace warplens::ui
