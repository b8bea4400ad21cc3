#include <charconv>

#include "ui/editor/editor.h"

namespace warplens::ui {
namespace {

constexpr float row_height = 21;
constexpr float ptx_gutter = 34;

struct PtxLine {
    std::string text;
    int source_line = 0;
};

/// The instructions and declarations, each with the line of the learner's file that it comes from.
std::vector<PtxLine> listing_of(std::string_view ptx, int source_file) {
    const std::string own_file = std::to_string(source_file);
    std::vector<PtxLine> lines;
    int source_line = 0;
    for (const std::string_view raw : split(ptx.substr(0, ptx.find(".file")), '\n')) {
        const std::string_view line = trimmed(raw);
        if (line.starts_with(".loc") && !line.starts_with(".local")) {
            // ".loc FILE LINE COLUMN" holds for the instructions that follow it.
            const std::vector<std::string_view> fields = split(trimmed(line.substr(4)), ' ');
            source_line = 0;
            if (fields.size() > 1 && fields[0] == own_file)
                std::from_chars(fields[1].begin(), fields[1].end(), source_line);
        } else if (!line.empty() && !line.starts_with("//") && !line.starts_with("$L__tmp") &&
                   !line.starts_with("$L__func")) {
            std::string text = (raw.starts_with('\t') ? "  " : "") + std::string(line);
            std::erase(text, '\t');
            lines.push_back({abridged(text, 58), source_line});
            if (raw == "}") source_line = 0;
        }
    }
    return lines;
}

}  // namespace

void ptx_panel(Editor& editor, const Frame& frame, const Rect& rect) {
    Panel panel("ptx", rect, px(18, 10));

    const Rect title = text(panel.row(control_height).left(), "PTX", heading);
    text(title.right() + px(12, 0), tr("unoptimised, as it runs here"), caption);
    const auto& kernel = frame.bound().kernel;
    // The list scrolls to the linked line's first instruction, unless the pointer is in it.
    bool may_scroll = !ImGui::IsWindowHovered();
    for (const PtxLine& line : listing_of(kernel->ptx, kernel->flat.source_file)) {
        Rect row = panel.row(row_height);
        const bool linked = line.source_line > 0 && line.source_line == editor.linked_line;
        if (linked && may_scroll) Panel::follow(line.source_line, row);
        if (linked) may_scroll = false;
        if (!row.is_visible()) continue;
        if (linked) fill(row.inset(-px(6), 0), dimmed(colour::accent, 0.2F));
        if (line.source_line > 0 && ImGui::IsWindowHovered() && row.has_pointer())
            editor.linked_line = line.source_line;
        text(row.cut_left(px(ptx_gutter)).left(), line.source_line > 0 ? std::to_string(line.source_line) : "",
             mono(13, colour::faint));
        text_in(row, line.text, mono(14, linked ? colour::text : colour::muted));
    }
}

}  // namespace warplens::ui
