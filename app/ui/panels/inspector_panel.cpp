#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float chip_row_height = 28;
constexpr float line_numbers_width = 76;
constexpr float result_height = 38;
constexpr float event_height = 25;

/// The line as written, and under each name its value.
void draw_formula(Panel& panel, const Formula& formula, ImU32 ink, bool alone) {
    std::string written = formula.name + " = ";
    std::string filled = std::string(formula.name.size(), ' ') + " = ";
    for (const Term& term : formula.terms) {
        const size_t width = std::max(term.written.size(), term.filled.size());
        written += fmt::format("{:^{}}", term.written, width);
        filled += fmt::format("{:^{}}", term.filled, width);
    }
    const std::string result = " = " + formula.result;
    const float room = panel.rest().width();
    if (formula.terms.size() == 1 && !alone) {
        const Rect line = text(panel.row(text_row).left(), written, mono(15, colour::muted));
        text(line.right(), result, mono(15, ink));
        return;
    }

    const Style style = fitted(mono(alone ? 17 : 15), alone ? written : filled + result, room);
    text(panel.row(alone ? 30 : 21).left(), written, mono(style.size, colour::muted));
    const Rect line = text(panel.row(alone ? 30 : 21).left(), filled, style);
    if (alone) {
        text(panel.row(result_height).left() + ImVec2(text_size(formula.name, style).x - px(5), 0), result,
             mono(25, ink));
    } else {
        text(line.right(), result, mono(style.size, ink));
        panel.gap(4);
    }
}

void draw_origin(const Frame& frame, Panel& panel) {
    if (!frame.focus.element) return;
    const std::optional<size_t> buffer = frame.bound().buffer_of(frame.focus.region);
    const bool written = buffer && frame.has_run(writer_of(frame.textures().writes(*buffer, *frame.focus.element)[0]));
    const BlockState no_block;
    const Trace no_trace;
    const bool replayed = frame.detail != nullptr;
    const std::string origin =
        origin_of(frame.bound(), replayed ? frame.trace() : no_trace, replayed ? frame.detail->block : no_block,
                  frame.focus.region, *frame.focus.element, written);
    if (buffer && frame.is_wrong(*buffer, *frame.focus.element)) {
        const Shape& shape = frame.buffer(*buffer).shape;
        const u8* expected = frame.result.report.expected_output->data() + *frame.focus.element * shape.element_bytes();
        panel.paragraph(tr("Expected: {}.", format_element(shape, expected)), {16, colour::fault});
    }
    if (origin.empty()) return;
    panel.paragraph(origin, note);
    panel.gap(10);
}

void draw_events(const Frame& frame, Panel& panel) {
    const ThreadHistory& history = frame.detail->history;
    for (const ThreadEvent& event : history.events) {
        Rect row = panel.row(event_height);
        if (!row.is_visible()) continue;
        if (frame.is_stepping() && event.step + 1 == frame.detail->steps) fill(row.inset(-px(6), 0), colour::empty, 4);
        text(row.cut_left(px(line_numbers_width)).left(), tr("line {}", event.line), mono(15, colour::muted));
        text_in(row, event.text, mono(16, event.is_fault ? colour::fault : colour::text));
    }
    if (history.events.empty() && !frame.is_stepping()) panel.paragraph(tr("This thread touches no memory."), note);
    if (history.abridged || frame.trace().truncated)
        panel.paragraph(tr("It goes on, past what a replay keeps."), caption);
    if (frame.detail->replay->provisional) panel.paragraph(tr("Replayed without the blocks before it."), caption);
}

void draw_variables(const ThreadHistory& history, Panel& panel, const Message& when) {
    if (history.variables.empty()) return;
    Rect row = panel.row(chip_row_height);
    take_left(row, when, caption, 8);
    for (const auto& [name, value] : history.variables) {
        const std::string label = fmt::format("{} = {}", name, value);
        const Style style = fitted(mono(15), label, panel.rest().width() - px(16));
        const float width = text_size(label, style).x + px(16);
        if (width > row.width()) row = panel.row(chip_row_height);
        const Rect chip = row.cut_left(width, px(5)).inset(0, px(2));
        fill(chip, colour::well, 5);
        text(chip.centre(), label, style, Align::centre);
    }
    panel.gap(8);
}

}  // namespace

void inspector_panel(const Frame& frame, const Rect& rect) {
    Panel panel("inspector", rect, px(18, 10));
    Rect title = panel.row(title_height);
    if (!frame.focus.thread) {
        text(title.left(), frame.focus.element && !frame.bound().refusal ? tr("No thread") : tr("Inspector"), heading);
        draw_origin(frame, panel);
        if (!frame.bound().refusal && frame.result.maps.has_owners)
            panel.paragraph(tr("Point at a thread or an element. Click to keep it."), note);
        return;
    }
    const ThreadId thread = *frame.focus.thread;
    const u32 rank = frame.launch().rank_of(thread);
    const ImU32 ink = frame.thread_colour(thread);
    take_right(title, tr("warp {} · lane {}", rank / warp_size, rank % warp_size), caption, 10);
    text_in(title, capitalised(thread_name(frame.launch(), thread)), {19, ink, Face::strong});
    panel.gap(4);
    if (frame.detail == nullptr) return;

    const ThreadHistory& history = frame.detail->history;
    for (const Formula& formula : history.formulas) draw_formula(panel, formula, ink, history.formulas.size() == 1);
    panel.gap(8);
    const bool shows_end = !frame.trace().truncated && history.variables.size() > history.formulas.size();
    if (frame.is_stepping() || shows_end)
        draw_variables(history, panel, frame.is_stepping() ? tr("Now") : tr("At the end"));
    const Variant* variant = frame.result.document.variant();
    if (variant != nullptr && variant->varies && frame.result.maps.backend == BackendKind::gpu)
        panel.paragraph(tr("These values are the emulator's. The GPU's may differ."), {15, colour::amber});
    draw_origin(frame, panel);
    draw_events(frame, panel);
}

}  // namespace warplens::ui
