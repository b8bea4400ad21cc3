#include <fmt/format.h>

#include <set>

#include "analysis/traffic.h"
#include "ui/cell_rows.h"
#include "ui/panels.h"

namespace warplens::ui {
namespace {

using RowKey = std::pair<int, Traffic>;

std::optional<RowKey> row_of(const Job& job, const Step& step) {
    if (step.kind != StepKind::access || step.marked == step.at.lanes) return std::nullopt;
    const std::optional<Traffic> kind = traffic_of(job.regions[step.subject].space, step.access);
    return kind ? std::optional(RowKey{step.at.line, *kind}) : std::nullopt;
}

/// While stepping, the focused warp's latest request. Otherwise its first on the chosen row, or its first of all.
const Step* request_to_draw(const Frame& frame) {
    if (frame.detail == nullptr || !frame.focus.thread) return nullptr;
    const u32 warp = frame.launch().rank_of(*frame.focus.thread) / warp_size;
    const Step* found = nullptr;
    for (const Step& step : std::span(frame.detail->trace().steps).first(frame.detail->steps)) {
        const std::optional<RowKey> row = row_of(frame.job(), step);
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
    columns(panel.row(26), {"For the code as written", "requests", "cost", "used"}, {14, colour::muted});
    for (const auto& [key, count] : verdict.traffic) {
        const Rect row = panel.row(27);
        const std::string name = fmt::format("line {}  {}", key.first, name_of(key.second));
        const Contact contact = touch(name, row);
        if (contact.clicked) frame.state.memory_row = key;
        if (contact.hovered || (drawn != nullptr && row_of(frame.job(), *drawn) == key))
            fill(row.inset(-px(8), 0), colour::empty, 5);
        const bool global = is_global(key.second);
        columns(row,
                {name, grouped(count.requests), counted(count.transactions, global ? "sector" : "wavefront"),
                 global ? fmt::format("{:.0f}%", 100 * count.share_used()) : ""},
                {15});
    }
}

struct Request {
    const Region& region;
    Mask lanes;
    u32 bytes;
    std::array<i64, warp_size> offsets{};
    Grid lane_cells;
    ImU32 ink;
};

void link(const Request& request, u32 lane, ImVec2 to) {
    line(request.lane_cells.cell(lane).bottom() + px(0, 1), to - px(0, 1), dimmed(request.ink, 0.65F), 1);
}

void draw_sectors(const Request& request, const Rect& rect) {
    std::map<i64, i64> column_of;
    for (const u32 lane : Lanes{request.lanes}) column_of[request.offsets[lane] / sector_bytes] = 0;
    i64 columns = 0;
    for (auto& [sector, column] : column_of) column = columns++;
    const float pitch = std::min(px(130), rect.width() / static_cast<float>(columns));
    const Grid grid{{rect.centre().x - pitch * static_cast<float>(columns) / 2, rect.min.y}, {pitch, px(30)}, columns};
    for (i64 column = 0; column < columns; ++column) fill(grid.cell(column), colour::empty);
    for (const u32 lane : Lanes{request.lanes}) {
        const Rect sector = grid.cell(column_of[request.offsets[lane] / sector_bytes]);
        const float byte = sector.width() / sector_bytes;
        const Rect used =
            Rect::at(sector.min + ImVec2(byte * static_cast<float>(request.offsets[lane] % sector_bytes), 0),
                     {std::max(1.0F, byte * static_cast<float>(request.bytes)), sector.height()});
        fill(used, request.ink);
        link(request, lane, used.top());
    }
    text({rect.centre().x, grid.bounds().max.y + px(14)}, "32-byte sectors; grey is fetched and not used",
         {14, colour::muted}, Align::centre);
}

void draw_banks(const Request& request, const Rect& rect) {
    const Grid grid{rect.min, {rect.width() / bank_count, px(30)}, bank_count};
    std::array<std::set<u64>, bank_count> words;
    for (const u32 lane : Lanes{request.lanes}) {
        const u64 first = (request.offsets[lane] + request.region.arena_offset) / bank_bytes;
        for (u64 word = first; word < first + divide_up(request.bytes, bank_bytes); ++word)
            words[word % bank_count].insert(word);
        link(request, lane, grid.cell(static_cast<i64>(first % bank_count)).top());
    }
    for (u32 bank = 0; bank < bank_count; ++bank) {
        const size_t wanted = words[bank].size();
        draw_cell(grid.cell(bank), wanted == 0 ? Look::empty : (wanted > 1 ? Look::rewritten : Look::solid),
                  request.ink);
        if (wanted > 0) cell_text(grid.cell(bank).inset(-px(2), 0), std::to_string(wanted), colour::ink);
    }
    text({rect.centre().x, grid.bounds().max.y + px(14)}, "32 banks, each giving one word in a round (a wavefront)",
         {14, colour::muted}, Align::centre);
}

void draw_request(const Frame& frame, const Step& step, Rect rect) {
    const Rect title = rect.cut_top(px(26));
    Request request{frame.job().regions[step.subject],
                    step.at.lanes & ~step.marked,
                    step.bytes,
                    {},
                    {rect.min + px(0, 6), {rect.width() / warp_size, px(16)}, warp_size},
                    frame.thread_colour(step.at.first_thread())};
    for (const u32 lane : Lanes{request.lanes}) request.offsets[lane] = frame.detail->trace().value(step, lane).offset;
    const bool global = request.region.space == Space::global;
    const u64 cost = cost_of(request.region, request.lanes, request.offsets, step.bytes).transactions;
    const std::string words =
        fmt::format("Warp {}, line {}: {} {} {}[], which takes {}", step.at.warp, step.at.line,
                    counted(lane_count(request.lanes), "lane"), writes(step.access) ? "store to" : "load from",
                    request.region.name, counted(cost, global ? "sector" : "wavefront"));
    text(title.left(), words, fitted({15}, words, title.width()));
    for (u32 lane = 0; lane < warp_size; ++lane)
        draw_cell(request.lane_cells.cell(lane), has_lane(request.lanes, lane) ? Look::solid : Look::empty,
                  request.ink);
    (global ? draw_sectors : draw_banks)(request, rect.cut_bottom(px(56)));
}

}  // namespace

void memory_tab(Frame& frame, Rect rect) {
    const Step* request = request_to_draw(frame);
    const Rect diagram = rect.cut_right(rect.width() * 0.49F).inset(px(20), px(8));
    if (request != nullptr) draw_request(frame, *request, diagram);
    Panel panel("memory", rect, px(24, 8));
    const std::optional<Verdict>& verdict = frame.outcome().verdict;
    if (!verdict) {
        panel.paragraph("Counting…", note);
    } else if (verdict->traffic.empty()) {
        panel.paragraph(verdict->gap.empty() ? "This launch makes no global or shared accesses."
                                             : "This launch is too large to count.",
                        note);
    } else {
        draw_table(frame, panel, *verdict, request);
        if (frame.job().scene.schedule.order == WarpOrder::lane_by_lane)
            panel.paragraph("Lane by lane, each lane makes its own requests.", caption);
    }
}

}  // namespace warplens::ui
