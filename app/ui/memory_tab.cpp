#include "ui/panels.h"
#include "ui/request_diagram.h"

namespace warplens::ui {
namespace {

/// While stepping, the focused warp's latest request. Otherwise its first on the chosen row, or its first of all.
const Step* request_to_draw(const Frame& frame) {
    if (frame.detail == nullptr || !frame.focus.thread) return nullptr;
    const u32 warp = frame.launch().rank_of(*frame.focus.thread) / warp_size;
    const Step* found = nullptr;
    for (const Step& step : std::span(frame.detail->trace().steps).first(frame.detail->steps)) {
        const std::optional<RequestKey> row = request_key(frame.job(), step);
        if (!row || step.at.warp != warp) continue;
        if (!frame.is_stepping() && row == frame.state.memory_row) return &step;
        if (found == nullptr || frame.is_stepping()) found = &step;
    }
    return found;
}

void draw_table(Frame& frame, Panel& panel, const Verdict& verdict, const Step* drawn) {
    const auto columns = [](Rect row, const std::array<std::string, 4>& cells, const Style& style) {
        const float unit = row.width() / 100;
        text(row.cut_left(36 * unit).left(), cells[0], fitted(style, cells[0], 36 * unit));
        text(row.cut_left(18 * unit).right(), cells[1], fitted(style, cells[1], 17 * unit), Align::right);
        text(row.cut_left(33 * unit).right(), cells[2], fitted(style, cells[2], 32 * unit), Align::right);
        text(row.right(), cells[3], style, Align::right);
    };
    columns(panel.row(26), {tr("For the code as written"), tr("requests"), tr("cost"), tr("used")},
            {14, colour::muted});
    for (const auto& [key, count] : verdict.traffic) {
        const Rect row = panel.row(27);
        const std::string name = tr("line {}  {}", key.first, name_of(key.second));
        const Contact contact = touch(name, row);
        if (contact.clicked) frame.state.memory_row = key;
        if (contact.hovered || (drawn != nullptr && request_key(frame.job(), *drawn) == key))
            fill(row.inset(-px(8), 0), colour::empty, 5);
        const bool global = is_global(key.second);
        columns(row,
                {name, grouped(count.requests), counted(count.transactions, global ? "sector" : "wavefront"),
                 global ? fmt::format("{:.0f}%", 100 * count.share_used()) : ""},
                {15});
    }
}

}  // namespace

void memory_tab(Frame& frame, Rect rect) {
    const Step* request = request_to_draw(frame);
    const Rect diagram = rect.cut_right(rect.width() * 0.49F).inset(px(20), px(8));
    if (request != nullptr) draw_request(frame, *request, diagram);
    Panel panel("memory", rect, px(24, 8));
    const std::optional<Verdict>& verdict = frame.outcome().verdict;
    if (!verdict) {
        panel.paragraph(tr("Counting…"), note);
    } else if (verdict->traffic.empty()) {
        panel.paragraph(verdict->gap.empty() ? tr("This launch makes no global or shared accesses.")
                                             : tr("This launch is too large to count."),
                        note);
    } else {
        draw_table(frame, panel, *verdict, request);
        if (frame.job().scene.schedule.order == WarpOrder::lane_by_lane)
            panel.paragraph(tr("Lane by lane, each lane makes its own requests."), caption);
    }
}

}  // namespace warplens::ui
