#include <fmt/format.h>

#include "ui/panels.h"
#include "ui/syntax.h"

namespace warplens::ui {
namespace {

/// The lines to light up, and in which colour.
std::map<int, ImU32> lit_lines(const Frame& frame) {
    std::map<int, ImU32> lines;
    if (frame.detail != nullptr && frame.focus.thread) {
        const ImU32 ink = frame.thread_colour(*frame.focus.thread);
        if (frame.is_stepping()) {
            if (const Step* step = frame.detail->last_step()) lines[step->at.line] = ink;
        } else {
            for (const Touch& touch : frame.detail->story.touches) {
                if (frame.focus.element ? touch.region == frame.focus.region && touch.element == frame.focus.element
                                        : touch.is_write)
                    lines[touch.line] = ink;
            }
        }
    }
    if (frame.state.finding) {
        for (const Culprit& culprit : frame.state.finding->culprits) lines[culprit.line] = colour::fault;
    }
    return lines;
}

/// For each line where threads stand: "w0", "w0 w2", "w0-7".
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
        marks[line] =
            lane_count(mask) == 1 ? fmt::format("w{}", first_lane(mask)) : fmt::format("{}w", lane_count(mask));
    }
    return marks;
}

/// Breaks a line into rows of at most `columns` characters.
std::vector<std::vector<Span>> wrapped(const std::vector<Span>& spans, size_t columns) {
    std::vector<std::vector<Span>> rows(1);
    size_t used = 0;
    for (const Span& span : spans) {
        rows.back().push_back({"", span.colour});
        for (const char byte : span.text) {
            const bool starts_letter = (static_cast<u8>(byte) & 0xC0U) != 0x80;
            if (starts_letter && used++ == columns) {
                rows.push_back({{"    ", span.colour}});
                used = 5;
            }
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

void draw_code(Frame& frame, Panel& panel) {
    const std::vector<std::vector<Span>> lines = highlight(frame.job().scene.code.text);
    const float gutter = px(lines.size() > 99 ? 36 : 28);
    const float room = panel.rest().width() - gutter;
    const Style style = fitted(mono(17), longest_line(lines), room);
    const float advance = text_size("m", style).x;
    const std::map<int, ImU32> lit = lit_lines(frame);
    const std::map<int, std::string> marks = frame.is_stepping() ? warp_marks(frame) : std::map<int, std::string>{};
    int& followed = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("followed line"));

    int number = 0;
    for (const auto& spans : lines) {
        const auto rows = wrapped(spans, std::max<size_t>(8, static_cast<size_t>(room / advance)));
        Rect area = panel.row(24 * static_cast<float>(rows.size()));
        if (const auto light = lit.find(++number); light != lit.end()) {
            fill(area.inset(-px(6), 0), dimmed(light->second, 0.22F), 4);
            if (light == std::prev(lit.end()) && std::exchange(followed, number) != number) Panel::reveal(area);
        }
        if (!ImGui::IsRectVisible(area.min, area.max)) continue;
        const Rect margin = area.cut_left(gutter).cut_top(px(24));
        const bool faulty = std::ranges::any_of(frame.outcome().findings, [&](const Finding& finding) {
            return std::ranges::count(finding.culprits, number, &Culprit::line) > 0;
        });
        if (faulty) fill(Rect::at(margin.min - px(8, -3), px(3, 18)), colour::fault, 1);
        if (const auto mark = marks.find(number); mark != marks.end()) {
            const Rect badge{margin.min + px(-3, 3), margin.max - px(3, 3)};
            fill(badge, colour::text, 4);
            text(badge.centre(), mark->second, mono(12, colour::ink), Align::centre);
        } else {
            text(margin.right() - px(10, 0), std::to_string(number), mono(13, faulty ? colour::fault : colour::faint),
                 Align::right);
        }
        for (const auto& row : rows) {
            ImVec2 at = area.cut_top(px(24)).left();
            for (const Span& span : row) at = text(at, span.text, mono(style.size, span.colour)).right();
        }
    }
}

}  // namespace

void source_panel(Frame& frame, const Rect& rect) {
    Rect area = rect;
    fill(rect, colour::panel, 9);
    if (frame.is_stepping()) {
        const auto warps = static_cast<float>(std::min(frame.launch().block_warps(), 8U));
        Panel list("warps", area.cut_bottom(px(40 + 24 * warps)), px(18, 4));
        warp_list(frame, list);
    }
    Panel panel("source", area, px(16, 10));
    text(panel.row(32).left() + px(2, 0), frame.job().scene.code.file_name, heading);
    panel.gap(4);
    draw_code(frame, panel);
}

}  // namespace warplens::ui
