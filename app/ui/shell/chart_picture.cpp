#include "ui/shell/chart_picture.h"

#include "ui/views/parts/call_chart.h"
#include "ui/windows/window.h"

namespace warplens::ui {

ChartPicture draw_chart_picture(const ProgramTrace& trace, u32 usual_width) {
    constexpr ImVec2 largest{5000, 1600};
    constexpr float margin = 12;
    const FoldedCalls folded(trace);
    scale_theme(1, false);
    const ImVec2 whole(CallChart::width_for(folded) + 2 * margin, CallChart::height_for(folded) + 2 * margin);
    const ImVec2 layout(std::clamp(whole.x, presenting_size.x, largest.x), std::min(whole.y, largest.y));
    const ImVec2 pixels = layout * (static_cast<float>(usual_width) / presenting_size.x);
    const Dim3 size{static_cast<u32>(pixels.x), static_cast<u32>(pixels.y)};

    Window::begin_picture(size, layout, false);
    Window::begin_whole_area();
    const ProgramFinding* const finding = trace.findings.empty() ? nullptr : &trace.findings.front();
    CallChart().draw(trace, folded, {trace.steps.size(), finding != nullptr ? finding->step : std::nullopt, finding},
                     Rect{{0, 0}, layout}.inset(margin - 1), {});
    ImGui::End();
    return {Window::draw_picture(size, colour::panel), whole.x <= largest.x && whole.y <= largest.y};
}

}  // namespace warplens::ui
