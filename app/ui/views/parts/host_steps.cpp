#include "ui/views/parts/host_steps.h"

namespace warplens::ui {

constexpr float label_width = 84;
constexpr float line_pitch = 24;

size_t host_steps_done(const Frame& frame) {
    const size_t all = frame.result.program.value().steps.size();
    return std::min(all, static_cast<size_t>(frame.playback.blocks.value_or(static_cast<double>(all))));
}

std::string short_name(const HostCall& call) {
    return call.kind == HostCall::Kind::launch ? call.function + "<<<…>>>" : call.function;
}

void draw_cause(const Frame& frame, Rect& rect) {
    const std::vector<HostProblem>& problems = frame.result.program.value().problems;
    if (!problems.empty() && !problems.front().cause.empty())
        sentence(rect.cut_top(px(2 * small_row), px(6)), problems.front().cause, {17, colour::amber});
}

void draw_console(const ProgramTrace& run, size_t done, Rect rect) {
    const std::string output = run.printed_by(done);
    fill(rect, colour::well, 6);
    rect = rect.inset(px(14), px(6));
    text(rect.cut_left(px(label_width)).cut_top(px(name_row)).left(), tr("Output"), caption);
    const std::vector<std::string_view> lines = split(trimmed(output), '\n');
    const auto rows = std::max<size_t>(1, static_cast<size_t>(rect.height() / px(line_pitch)));
    const size_t columns = std::min<size_t>(3, divide_up(lines.size(), rows));
    const float width = rect.width_of_each(columns);
    for (size_t index = 0; index < std::min(lines.size(), rows * columns); ++index) {
        const size_t column = index / rows;
        const float y = px(14 + line_pitch * static_cast<float>(index % rows));
        fitted_text(rect.min + ImVec2(width * static_cast<float>(column), y), lines[index], value_style(17),
                    width - px(8));
    }
}

std::optional<size_t> explained_step(const Frame& frame, std::optional<size_t> pointed) {
    if (pointed && ImGui::IsWindowHovered()) return pointed;
    const size_t done = host_steps_done(frame);
    return frame.playback.blocks && done > 0 ? std::optional(done - 1) : std::nullopt;
}

}  // namespace warplens::ui
