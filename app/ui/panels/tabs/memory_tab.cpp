#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float entry_height = 27;
constexpr float least_table_width = 430;

/// While stepping, the focused warp's latest request. Otherwise its first on the chosen row, or its first of all.
std::optional<Request> request_to_draw(const Frame& frame, std::optional<TrafficKey> chosen_row) {
    if (frame.detail == nullptr || !frame.focus.thread) return std::nullopt;
    const std::vector<Request> requests =
        requests_of(frame.bound(), frame.trace(), frame.detail->steps, frame.focused_warp());
    if (requests.empty()) return std::nullopt;
    if (frame.is_stepping()) return requests.back();
    const auto chosen =
        std::ranges::find_if(requests, [&](const Request& request) { return request.key == chosen_row; });
    return chosen == requests.end() ? requests.front() : *chosen;
}

void draw_table(Panel& panel, const CheckReport& report, const std::optional<Request>& drawn,
                std::optional<TrafficKey>& chosen_row) {
    const auto columns = [](Rect row, const std::array<std::string, 4>& cells, const Style& style) {
        const float unit = row.width() / 100;
        fitted_text(row.cut_left(36 * unit).left(), cells[0], style, 36 * unit);
        fitted_text(row.cut_left(18 * unit).right(), cells[1], style, 17 * unit, Align::right);
        fitted_text(row.cut_left(33 * unit).right(), cells[2], style, 32 * unit, Align::right);
        fitted_text(row.right(), cells[3], style, 12 * unit, Align::right);
    };
    columns(panel.row(label_row), {tr("For the code as written"), tr("requests"), tr("cost"), tr("used")},
            {14, colour::muted});
    for (const auto& [key, count] : report.traffic) {
        const Rect row = panel.row(entry_height);
        const std::string name = tr("line {}  {}", key.first, name_of(key.second));
        const Contact contact = touch(name, row);
        if (contact.clicked) chosen_row = key;
        if (contact.hovered || (drawn && drawn->key == key)) fill(row.inset(-px(8), 0), colour::empty, 5);
        const bool global = is_global(key.second);
        columns(row,
                {name, grouped(count.requests), counted(count.transactions, global ? "sector" : "wavefront"),
                 global ? fmt::format("{:.0f}%", 100 * count.share_used()) : ""},
                {15});
    }
}

}  // namespace

void memory_tab(const Frame& frame, std::optional<TrafficKey>& chosen_row, Rect rect) {
    const std::optional<Request> request = request_to_draw(frame, chosen_row);
    const Rect diagram =
        rect.cut_right(std::clamp(rect.width() - px(least_table_width), rect.width() * 0.36F, rect.width() * 0.49F))
            .inset(px(12), px(8));
    if (request) draw_request(frame, *request, diagram);
    Panel panel("memory", rect, px(side_padding, 8));
    const CheckReport& report = frame.result.report;
    if (!report.is_checked) {
        panel.paragraph(tr("Counting…"), note);
    } else if (report.traffic.empty()) {
        panel.paragraph(report.unchecked.empty() ? tr("This launch makes no global or shared accesses.")
                                                 : tr("This launch is too large to count."),
                        note);
    } else {
        draw_table(panel, report, request, chosen_row);
        if (report.sample)
            panel.paragraph(tr("Counted in the {} that were checked.", counted(report.sample->size(), "block")),
                            caption);
        if (frame.bound().spec.schedule.order == WarpOrder::lane_by_lane)
            panel.paragraph(tr("Lane by lane, each lane makes its own requests."), caption);
    }
}

}  // namespace warplens::ui
