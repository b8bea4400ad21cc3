// What a program has printed.
#include <cmath>

#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float line_pitch = 22;
constexpr float copy_width = 76;
}  // namespace

void program_output(const ProgramRun& run, size_t done, bool has_controls, Rect rect) {
    constexpr size_t longest_line = 400;
    std::string output = run.trace.printed_by(done);
    if (output.ends_with('\n')) output.pop_back();
    const std::vector<std::string_view> lines = split(output, '\n');

    fill(rect, colour::well, panel_rounding);
    Rect title = rect.cut_top(px(small_row + 8));
    if (has_controls && !output.empty()) {
        Rect corner = title.cut_right(px(copy_width), px(4)).inset(px(6), 0);
        if (button("copy output", corner.cut_bottom(px(small_row + 3)), tr("Copy"), 14))
            ImGui::SetClipboardText((output + "\n").c_str());
    }
    fitted_text(title.left() + px(16, 4),
                run.trace.is_timed ? tr("Output. Its GPU times are {}.", run.origin_of_times) : tr("Output"),
                {14, colour::muted}, title.width() - px(32));
    Panel panel("output", rect, px(16, 4), colour::well);
    const Style style = value_style(16);
    const size_t columns = std::min(longest_line, static_cast<size_t>(panel.rest().width() / text_size("m", style).x));
    Rect row;
    for (const std::string_view line : lines) {
        row = panel.row(line_pitch);
        if (row.is_visible() && rect.encloses(row)) text(row.left(), abridged(std::string(line), columns - 1), style);
    }
    Panel::follow(static_cast<int>(lines.size()), row);
}

}  // namespace warplens::ui
