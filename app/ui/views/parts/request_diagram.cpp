#include "analysis/checks/traffic.h"
#include "ui/views/parts/cell_rows.h"

namespace warplens::ui {
namespace {

constexpr float target_height = 30;   ///< Of a sector or a bank.
constexpr float targets_height = 56;  ///< With the words under them.

struct Diagram {
    const Region& region;
    Mask lanes;
    u32 bytes;
    std::array<i64, warp_size> offsets{};
    Grid lane_cells;
    ImU32 ink;
};

void link(const Diagram& request, u32 lane, ImVec2 to) {
    line(request.lane_cells.cell(lane).bottom() + px(0, 1), to - px(0, 1), dimmed(request.ink, 0.65F), 1);
}

void draw_key(const Grid& grid, const Rect& rect, const Message& words) {
    fitted_text({rect.centre().x, grid.bounds().max.y + px(14)}, words, caption, rect.width(), Align::centre);
}

void draw_sectors(const Diagram& request, const Rect& rect) {
    // Only the sectors that are reached get a column.
    std::map<i64, i64> column_of;
    for (const u32 lane : Lanes{request.lanes}) column_of[request.offsets[lane] / sector_bytes] = 0;
    i64 columns = 0;
    for (auto& [sector, column] : column_of) column = columns++;
    // Every request has the same scale, so that the row's length is its cost.
    const float pitch = rect.width_of_each(std::max<i64>(columns, warp_size));
    const Grid grid{
        {rect.centre().x - pitch * static_cast<float>(columns) / 2, rect.min.y}, {pitch, px(target_height)}, columns};
    for (i64 column = 0; column < columns; ++column) fill(grid.cell(column), colour::faint);
    for (const u32 lane : Lanes{request.lanes}) {
        const Rect sector = grid.cell(column_of[request.offsets[lane] / sector_bytes]);
        const float byte = sector.width() / sector_bytes;
        const Rect used =
            Rect::at(sector.min + ImVec2(byte * static_cast<float>(request.offsets[lane] % sector_bytes), 0),
                     {std::max(1.0F, byte * static_cast<float>(request.bytes)), sector.height()});
        fill(used, request.ink);
        link(request, lane, used.top());
    }
    draw_key(grid, rect, tr("32-byte sectors; grey is fetched and not used"));
}

void draw_banks(const Diagram& request, const Rect& rect) {
    const Grid grid{rect.min, {rect.width() / bank_count, px(target_height)}, bank_count};
    std::array<std::set<u64>, bank_count> words;
    for (const u32 lane : Lanes{request.lanes}) {
        const u64 first = (request.offsets[lane] + request.region.arena_offset) / bank_bytes;
        for (u64 word = first; word < first + divide_up(request.bytes, bank_bytes); ++word)
            words[word % bank_count].insert(word);
        link(request, lane, grid.cell(static_cast<i64>(first % bank_count)).top());
    }
    for (u32 bank = 0; bank < bank_count; ++bank) {
        const size_t wanted = words[bank].size();
        const Look in_use = wanted > 1 ? Look::rewritten : Look::solid;
        draw_cell(grid.cell(bank), wanted == 0 ? Look::empty : in_use, request.ink);
        if (wanted > 0) cell_text(grid.cell(bank).inset(-px(2), 0), std::to_string(wanted), colour::ink);
    }
    draw_key(grid, rect, tr("32 banks, each giving one word in a round (a wavefront)"));
}

std::string describe(const Step& step, const Diagram& request, const std::string& cost) {
    const std::string lanes = counted(lane_count(request.lanes), "lane");
    if (writes(step.access))
        return tr("Warp {}, line {}: {} store to {}[], which takes {}", step.at.warp, step.at.line, lanes,
                  request.region.name, cost);
    return tr("Warp {}, line {}: {} load from {}[], which takes {}", step.at.warp, step.at.line, lanes,
              request.region.name, cost);
}

}  // namespace

Message cost_in_words(const Frame& frame, const Request& access) {
    const Step& step = frame.trace().steps[access.step];
    const Region& region = frame.bound().regions[step.subject];
    const u64 cost = cost_of(region, access.lanes, access.offsets, step.bytes).transactions;
    return region.space == Space::global ? counted(cost, "sector") : counted(cost, "wavefront");
}

void draw_request(const Frame& frame, const Request& access, Rect rect) {
    const Step& step = frame.trace().steps[access.step];
    const Rect title = rect.cut_top(px(label_row));
    const Diagram request{frame.bound().regions[step.subject],
                          access.lanes,
                          step.bytes,
                          access.offsets,
                          {rect.min + px(0, 6), {rect.width() / warp_size, px(16)}, warp_size},
                          frame.thread_colour(step.at.first_thread())};

    const bool global = request.region.space == Space::global;
    const std::string price = cost_in_words(frame, access);
    std::string words = describe(step, request, price);
    if (text_size(words, {16}).x > title.width())
        words = writes(step.access) ? tr("Line {}, store to {}[]: {}", step.at.line, request.region.name, price)
                                    : tr("Line {}, load from {}[]: {}", step.at.line, request.region.name, price);
    text_in(title, words, {17});
    for (u32 lane = 0; lane < warp_size; ++lane)
        draw_cell(request.lane_cells.cell(lane), has_lane(request.lanes, lane) ? Look::solid : Look::empty,
                  request.ink);
    if (global) draw_sectors(request, rect.cut_bottom(px(targets_height)));
    if (!global) draw_banks(request, rect.cut_bottom(px(targets_height)));
}

}  // namespace warplens::ui
