// A lesson's host program, whose lines can be left out or turned round.
#include "ui/panels/panels.h"
#include "ui/views/parts/host_steps.h"
#include "ui/widgets/syntax.h"

namespace warplens::ui {
namespace {

constexpr float numbers_width = 28;
constexpr float turn_button_width = 26;
constexpr float script_line_pitch = 27;

void toggle(std::set<int>& lines, int line) {
    if (lines.erase(line) == 0) lines.insert(line);
}

void turn_button(HostEdits& edits, int number, const Rect& rect) {
    const Contact contact = touch(fmt::format("reverse {}", number), rect);
    hint(tr("Turn this copy round"));
    if (contact.hovered) fill(rect, colour::empty, 4);
    const ImU32 ink = edits.reversed.contains(number) ? colour::amber : colour::muted;
    arrow(rect.centre() + px(-7, -3.5F), rect.centre() + px(7, -3.5F), ink, 1.2F);
    arrow(rect.centre() + px(7, 3.5F), rect.centre() + px(-7, 3.5F), ink, 1.2F);
    if (contact.clicked) toggle(edits.reversed, number);
}

}  // namespace

void host_panel(const Frame& frame, HostEdits& edits, const std::vector<std::string>& hidden, const Rect& rect) {
    const bool presents = is_presenting();
    Panel panel("host", rect, presents ? px(4, 6) : px(16, 10));
    const Code& host = frame.result.document.variant()->host.value();
    const ProgramTrace& run = frame.result.program.value();

    const Rect title = panel.row(presents ? label_row : title_height).inset(px(presents ? 10 : 0), 0);
    text(title.left(), tr("Host program"), heading);
    if (!frame.asks()) text(title.right(), tr("Click a line to leave it out"), caption, Align::right);
    const std::vector<std::string> lines = edited_lines(host, {.reversed = edits.reversed});
    const std::vector<std::vector<Span>> spans = highlight(joined(lines, "\n"), hidden);
    const Style style = presents ? mono(presented_size)
                                 : fitted(mono(17), std::ranges::max(lines, {}, &std::string::size),
                                          panel.rest().width() - px(numbers_width + turn_button_width + 2));
    const std::optional<size_t> latest = explained_step(frame, std::nullopt);
    const int current = latest ? run.steps[*latest].call.line : 0;
    for (int number = 1; std::cmp_less_equal(number, spans.size()); ++number) {
        Rect row = panel.row(presents ? presented_line_height : script_line_pitch);
        const std::string& line = lines[number - 1];
        const bool faulty = run.has_problem_on(number);
        const bool left_out = edits.left_out.contains(number);
        const Rect end = row.cut_right(px(presents ? turn_button_width - 8 : turn_button_width));
        if (is_copy(line) && !frame.asks()) turn_button(edits, number, end);
        const Contact contact =
            is_call(line) && !frame.asks() ? touch(fmt::format("host line {}", number), row) : Contact{};
        if (contact.clicked) toggle(edits.left_out, number);
        if (number == current || faulty) fill(row, dimmed(number == current ? colour::accent : colour::fault, 0.2F), 4);
        if (contact.hovered) outline(row, colour::line);
        const ImVec2 number_end = row.cut_left(px(numbers_width)).right() - px(8, 0);
        const Style number_style = mono(13, faulty ? colour::fault : colour::faint);
        ImVec2 at = text(number_end, std::to_string(number), number_style, Align::right).right() + px(8, 0);
        for (const Span& span : spans[number - 1])
            at = draw_span(at, span, style.size, left_out ? colour::faint : span.colour);
        if (left_out) ui::line(row.left(), at, colour::amber);
    }
    if (presents || frame.asks()) return;
    panel.gap(8);
    panel.paragraph(run.origin + ".", {15, run.is_real() ? colour::good : colour::amber});
}

}  // namespace warplens::ui
