#include "ui/editor/code_clicks.h"
#include "ui/editor/editor.h"
#include "ui/views/parts/cell_rows.h"
#include "ui/widgets/syntax.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float text_padding = 18;
constexpr float presented_padding = 8;
constexpr float gutter_width = 28;
constexpr float share_width = 40;
constexpr float title_bar_height = 50;
constexpr float edit_width = 62;
constexpr float ptx_width = 56;
constexpr float inspector_width = 94;
constexpr float reset_width = 68;
constexpr float undo_width = 104;

LitLines lit_lines(const Frame& frame) {
    LitLines lines;
    if (frame.detail != nullptr && frame.focus.thread) {
        const ImU32 ink = frame.thread_colour(*frame.focus.thread);
        if (frame.is_stepping()) {
            if (const Step* step = frame.detail->last_step()) lines[step->at.line] = ink;
        } else {
            for (const ElementAccess& access : frame.detail->history.accesses) {
                const bool is_focused = access.region == frame.focus.region && access.element == frame.focus.element;
                if (frame.focus.element ? is_focused : access.is_write) lines[access.line] = ink;
            }
        }
    }
    if (frame.stop_line) return {{*frame.stop_line, colour::amber}};
    if (frame.finding) {
        for (const ThreadAtLine& culprit : frame.finding->culprits) lines[culprit.line] = colour::fault;
    }
    return lines;
}

/// For each line where threads stand, the lowest warp there, with a plus when there are more.
std::map<int, std::string> warp_marks(const Frame& frame) {
    std::map<int, Mask> warps;
    const auto& threads = frame.detail->block.threads;
    for (u32 rank = 0; rank < threads.size(); ++rank) {
        const BlockState::Activity activity = threads[rank].activity;
        if (activity == BlockState::Activity::running || activity == BlockState::Activity::waiting)
            warps[threads[rank].line] |= lane_bit(rank / warp_size);
    }
    std::map<int, std::string> marks;
    for (const auto& [line, mask] : warps) {
        marks[line] = fmt::format("w{}{}", first_lane(mask), lane_count(mask) > 1 ? "+" : "");
    }
    return marks;
}

/// Breaks a line into rows of at most `columns` characters, between words where a word fits a row.
std::vector<std::vector<Span>> wrapped(const std::vector<Span>& spans, size_t columns) {
    constexpr std::string_view indent = "      ";
    const auto starts_letter = [](char byte) { return (static_cast<u8>(byte) & 0xC0U) != 0x80; };  // In UTF-8.
    std::string line;
    for (const Span& span : spans) line += span.text;
    std::vector<std::vector<Span>> rows(1);
    size_t used = 0;
    size_t at = 0;
    for (const Span& span : spans) {
        rows.back().push_back({"", span.colour, span.is_hidden});
        for (const char byte : span.text) {
            size_t needed = starts_letter(byte) ? 1 : 0;
            if (at > 0 && line[at - 1] == ' ' && byte != ' ' && used > 2 * indent.size()) {
                const std::string_view word = std::string_view(line).substr(at, line.find(' ', at) - at);
                const auto letters = static_cast<size_t>(std::ranges::count_if(word, starts_letter));
                if (indent.size() + letters <= columns) needed = letters;
            }
            if (used + needed > columns) {
                rows.push_back({{std::string(indent)}, {"", span.colour, span.is_hidden}});
                used = indent.size();
            }
            used += starts_letter(byte) ? 1 : 0;
            ++at;
            rows.back().back().text += byte;
        }
    }
    return rows;
}

std::string longest_line(const std::vector<std::vector<Span>>& lines) {
    constexpr size_t most_columns = 64;
    size_t longest = 0;
    for (const auto& spans : lines) {
        size_t length = 0;
        for (const Span& span : spans) length += span.text.size();
        longest = std::max(longest, length);
    }
    std::string widest(std::min(longest, most_columns), 'm');
    return widest;
}

void draw_margin(const Rect& margin, int number, const std::map<int, std::string>& marks, ImU32 alarm) {
    if (alarm != 0) fill(Rect::at(margin.min - px(8, -3), px(3, 18)), alarm, 1);
    if (const auto mark = marks.find(number); mark != marks.end()) {
        const Rect badge{margin.min + px(-3, 3), margin.max - px(3, 3)};
        fill(badge, colour::text, 4);
        text(badge.centre(), mark->second, mono(12, colour::panel), Align::centre);
    } else {
        text(margin.right() - px(10, 0), std::to_string(number), mono(13, alarm != 0 ? alarm : colour::faint),
             Align::right);
    }
}

void draw_share(const LineShares& shares, int line, const Rect& row) {
    const double share = shares.at(line);
    if (share < 0.01) return;
    Rect bar = row.inset(-px(6), px(1));
    fill(bar.cut_left(std::max(px(4), bar.width() * static_cast<float>(share))), dimmed(colour::amber, 0.25F), 4);
    text(row.right(), fmt::format("{:.0f}%", 100 * share), {15, colour::amber}, Align::right);
    if (std::ranges::max_element(shares, {}, &LineShares::value_type::second)->first == line) Panel::follow(line, row);
}

/// `frame` is null unless the picture comes from this very text.
void draw_code(Editing editing, const std::vector<std::vector<Span>>& lines, const Frame* frame,
               const std::vector<Diagnostic>& diagnostics, Panel& panel, LitLines lit = {},
               const LineShares& shares = {}) {
    const float gutter = px(lines.size() > 99 ? gutter_width + 8 : gutter_width);
    const float room = panel.rest().width() - gutter - (shares.empty() ? 0 : px(share_width));
    // On a slide, lines move closer together to fit. What is still too long follows the line that is lit.
    const float fitting = (panel.rest().height() - px(6)) / px(static_cast<float>(lines.size()));
    const float height = is_presenting() ? std::clamp(fitting, presented_line_height - 2, 28.0F) : code_line_height;
    const Style style = is_presenting() ? mono(presented_size) : fitted(mono(17), longest_line(lines), room);
    const float advance = text_size("m", style).x;
    if (frame != nullptr) lit = lit_lines(*frame);
    if (editing.editor.shows_ptx) lit = {{editing.editor.linked_line, colour::accent}};
    const auto marks = frame != nullptr && frame->is_stepping() ? warp_marks(*frame) : std::map<int, std::string>{};
    const auto device_lines =
        frame == nullptr ? std::vector<std::string_view>{} : split(frame->bound().kernel->device_text, '\n');

    const std::optional<CodeClicks> clicks = frame != nullptr && frame->watch != nullptr
                                                 ? std::optional(CodeClicks(*frame, editing.editor.text))
                                                 : std::nullopt;
    int number = 0;
    for (const auto& spans : lines) {
        ++number;
        const auto rows = wrapped(spans, std::max<size_t>(8, static_cast<size_t>(room / advance)));
        Rect area = panel.row(height * static_cast<float>(rows.size()));
        if (const auto light = lit.find(number); light != lit.end()) {
            fill(area.inset(-px(6), 0), dimmed(light->second, 0.22F), 4);
            if (light == std::prev(lit.end())) Panel::follow(number, area);
        }
        if (shares.contains(number)) draw_share(shares, number, area);
        if (std::ranges::any_of(spans, &Span::is_hidden)) Panel::follow(-1, area);
        if (!area.is_visible()) continue;
        if (ImGui::IsWindowHovered() && area.has_pointer()) editing.editor.linked_line = number;
        const auto blames = [&](const Finding& finding) {
            return std::ranges::count(finding.culprits, number, &ThreadAtLine::line) > 0;
        };
        const bool faulty = frame != nullptr && std::ranges::any_of(frame->result.report.findings, blames);
        const Rect margin = area.cut_left(gutter).cut_top(px(height));
        if (!clicks || !clicks->margin(number, margin))
            draw_margin(margin, number, marks, faulty ? colour::fault : diagnostic_colour(diagnostics, number));
        // Host code is blank in the text that was compiled.
        const bool is_host =
            std::cmp_less_equal(number, device_lines.size()) && trimmed(device_lines[number - 1]).empty();
        size_t skipped = 0;
        for (const auto& row : rows) {
            Rect place = area.cut_top(px(height));
            ImVec2 at = place.left();
            // A later row starts with an indent that the line does not have.
            const size_t indents = &row == &rows.front() ? 0 : 1;
            if (indents > 0) place.cut_left(text_size(row.front().text, style).x);
            std::string letters;
            for (const Span& span : std::span(row).subspan(indents)) letters += span.text;
            if (clicks) clicks->row(number, std::exchange(skipped, skipped + letters.size()), letters, place, style);
            for (const Span& span : row)
                at = draw_span(at, span, style.size, is_host ? dimmed(span.colour, 0.45F) : span.colour);
        }
    }
}

void title_bar(Editing editing, Rect bar, bool has_shares) {
    Editor& editor = editing.editor;
    // A file's name, like its editor, could answer the open question.
    if (editing.document.before_launch) {
        text_in(bar, tr("Kernel"), heading);
        return;
    }
    const auto command = [&](const char* id, const Message& label, float width) {
        return button(id, bar.cut_right(px(width), px(6)).inset(0, px(2)), label);
    };
    if (command("edit", editor.is_open ? tr("Done") : tr("Edit"), edit_width)) {
        editor.is_open = !editor.is_open;
        editor.wants_focus = editor.is_open;
    }
    if (has_shares && !editor.is_open) take_right(bar, tr("share of the time"), {14, colour::muted}, 8);
    if (!has_shares &&
        command("ptx", editor.shows_ptx ? tr("Inspector") : "PTX", editor.shows_ptx ? inspector_width : ptx_width))
        editor.shows_ptx = !editor.shows_ptx;
    const bool edited = editor.text != editing.document.original().text;
    if (edited && command("reset", tr("Reset"), reset_width)) {
        editing.reset();
    } else if (!edited && editor.before_reset && command("undo reset", tr("Undo reset"), undo_width)) {
        editor.text = *editor.before_reset;
        editor.before_reset.reset();
        ++editor.generation;
        editing.note_edit();
    }
    const std::string name = editing.document.original().file_name + (edited ? " " + tr("(edited)") : "");
    const auto& headers = editing.document.original().headers;
    if (editor.is_open || editor.file > headers.size()) editor.file = 0;
    text_in(bar, editor.file == 0 ? name : std::next(headers.begin(), static_cast<i64>(editor.file) - 1)->first,
            heading);
}

/// The compiler's messages and the notes on the program, taken from the bottom of `area`.
void draw_remarks(const Session& session, const std::vector<Diagnostic>& diagnostics, bool offers_stops, Rect& area) {
    std::vector<std::pair<Message, Style>> remarks;
    remarks.reserve(diagnostics.size());
    for (const Diagnostic& diagnostic : diagnostics) {
        remarks.emplace_back((diagnostic.line > 0 ? tr("Line {}: ", diagnostic.line) : "") + diagnostic.message,
                             Style{15, diagnostic.is_error ? colour::fault : colour::amber});
    }
    if (session.shown() != nullptr && session.error().empty()) {
        for (const Message& words : session.shown()->resolved.notes) remarks.emplace_back(words, caption);
    }
    if (offers_stops)
        remarks.emplace_back(
            tr("Click a line's number to stop there, and a variable or a condition to watch it in every thread."),
            caption);
    if (remarks.empty()) return;
    float height = px(16);
    for (const auto& [words, style] : remarks) height += text_size(words, style, area.width() - px(2 * text_padding)).y;
    Panel panel("remarks", area.cut_bottom(std::min(height, area.height() * 0.3F)), px(text_padding, 6));
    for (const auto& [words, style] : remarks) panel.paragraph(words, style);
}

}  // namespace

ImU32 diagnostic_colour(const std::vector<Diagnostic>& diagnostics, int line) {
    const auto found = std::ranges::find(diagnostics, line, &Diagnostic::line);
    if (found == diagnostics.end()) return 0;
    return found->is_error ? colour::fault : colour::amber;
}

float presented_width(std::string_view code) {
    constexpr size_t fewest_columns = 40;
    constexpr size_t most_columns = 55;
    constexpr float scrollbar_room = 8;
    const size_t longest = std::ranges::max(split(code, '\n'), {}, &std::string_view::size).size();
    const std::string line(std::clamp(longest, fewest_columns, most_columns), 'm');
    return text_size(line, mono(presented_size)).x + px(gutter_width + 2 * presented_padding + scrollbar_room);
}

void source_panel(Editing editing, const Session& session, const Frame* frame, const std::vector<std::string>& hidden,
                  const Rect& rect, const std::optional<LitLines>& program_lines, const LineShares& shares) {
    const bool presents = is_presenting();
    Rect area = rect;
    fill(rect, colour::panel, panel_rounding);
    transcript::enter_panel("source");
    const Rect title = area.cut_top(px(presents ? 2 : title_bar_height));
    if (!presents) title_bar(editing, title.inset(px(text_padding), px(9)), !shares.empty());
    if (frame != nullptr && frame->bound().spec.code.text != editing.editor.text) frame = nullptr;
    if (frame != nullptr && frame->is_stepping()) {
        Panel list("warps", area.cut_bottom(px(warp_list_height(frame->launch()))), px(text_padding, 4));
        warp_list(*frame, list);
    }
    const bool is_quiet = program_lines || editing.editor.is_typing() || editing.document.before_launch;
    const std::vector<Diagnostic> diagnostics = is_quiet ? std::vector<Diagnostic>{} : session.diagnostics();
    const bool offers_stops = frame != nullptr && frame->watch != nullptr && editing.document.is_users() &&
                              !editing.editor.is_open && !presents;
    if ((!presents && !program_lines) || !diagnostics.empty()) draw_remarks(session, diagnostics, offers_stops, area);
    if (editing.editor.is_open) {
        transcript::enter_panel("source");
        code_editor(editing, diagnostics, {area.min + px(10, 0), area.max - px(10, 10)});
        return;
    }
    Panel panel("source", area, px(presents ? presented_padding : 16, 4));
    const auto& headers = editing.document.original().headers;
    if (editing.editor.file > 0 && editing.editor.file <= headers.size()) {
        draw_code(editing, highlight(std::next(headers.begin(), static_cast<i64>(editing.editor.file) - 1)->second),
                  nullptr, {}, panel, program_lines.value_or(LitLines()));
        return;
    }
    draw_code(editing, highlight(editing.editor.text, hidden), frame, diagnostics, panel,
              program_lines.value_or(LitLines()), shares);
    if (ImGui::IsWindowHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !ImGui::IsAnyItemHovered() &&
        !editing.document.before_launch)
        editing.editor.open();
}

}  // namespace warplens::ui
