// Each of one warp's requests: where in its array the lanes reach, and the sectors or banks that this takes.
#include "analysis/checks/traffic.h"
#include "core/finding.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr size_t most_requests = 4;
constexpr i64 longest_map_side = 64;
constexpr float lowest_request = 108;
constexpr float tallest_request = 290;
constexpr float tallest_diagram = 190;

/// The focused warp's requests, without those that repeat an earlier one's array, kind and cost.
std::vector<Request> first_requests(const Frame& frame) {
    const Trace& trace = frame.trace();
    std::vector<Request> firsts;
    for (const Request& request : requests_of(frame.bound(), trace, trace.steps.size(), frame.focused_warp())) {
        const auto is_repeated = [&](const Request& earlier) {
            return earlier.key == request.key ||
                   (earlier.key.second == request.key.second &&
                    trace.steps[earlier.step].subject == trace.steps[request.step].subject &&
                    cost_in_words(frame, earlier) == cost_in_words(frame, request));
        };
        if (request.lanes != 0 && std::ranges::none_of(firsts, is_repeated)) firsts.push_back(request);
        if (firsts.size() == most_requests) break;
    }
    return firsts;
}

/// The part of the array around the first lane's element. Shared memory is drawn with a column for each bank.
void draw_map(const Frame& frame, const Request& request, Rect rect, bool hovered) {
    const Step& step = frame.trace().steps[request.step];
    const Region& region = frame.bound().regions[step.subject];
    const bool is_shared = region.space == Space::shared;
    const auto unit = static_cast<i64>(is_shared ? bank_bytes : region.shape.element_bytes());
    const auto columns = static_cast<i64>(is_shared || region.shape.columns == 0 ? bank_count : region.shape.columns);
    const auto rows = static_cast<i64>(divide_up(region.shape.bytes(), static_cast<u64>(unit * columns)));
    const i64 first = request.offsets[std::countr_zero(request.lanes)] / unit;
    const i64 left = first % columns / longest_map_side * longest_map_side;
    const i64 top = first / columns / longest_map_side * longest_map_side;
    const i64 across = std::min(columns - left, longest_map_side);
    const i64 down = std::clamp<i64>(rows - top, 1, longest_map_side);

    text(rect.cut_top(px(label_row)).left(), abridged(region.name, 10), value_style(17));
    const float pitch = std::min(rect.width_of_each(across), rect.height_of_each(down));
    const Grid grid{rect.min, {pitch, pitch}, across, down};
    if (grid.is_close()) {
        for (i64 cell = 0; cell < grid.count(); ++cell) draw_cell(grid.cell(cell), Look::empty);
    } else {
        fill(grid.bounds(), colour::empty, 2);
    }
    for (const u32 lane : Lanes{request.lanes}) {
        const i64 x = request.offsets[lane] / unit % columns - left;
        const i64 y = request.offsets[lane] / unit / columns - top;
        if (x >= 0 && x < across && y >= 0 && y < down)
            fill(grid.cell(y * across + x).inset(grid.is_close() ? 0 : -px(1)),
                 frame.thread_colour(step.at.first_thread()), grid.is_close() ? 4 : 0);
    }
    if (const auto cell = grid.index_at_pointer(); cell && !is_shared)
        frame.offer({region.name, (top + *cell / across) * columns + left + *cell % across}, hovered);
}

Footer draw_requests(const Frame& frame, Rect rect, const Gesture& gesture) {
    if (frame.detail == nullptr) return {};
    const std::vector<Request> requests = first_requests(frame);
    if (requests.empty()) {
        text(rect.centre(), tr("This warp touches no memory. Click to go to the first."), note, Align::centre);
        frame.offer({.thread = 0}, gesture.hovered);
        return {};
    }
    // In a low picture they stand two abreast, and have no maps.
    const bool is_low = rect.height_of_each(requests.size()) < px(lowest_request);
    const size_t across = is_low && requests.size() > 2 ? 2 : 1;
    const ImVec2 size(rect.width_of_each(across), std::clamp(rect.height_of_each(divide_up(requests.size(), across)),
                                                             px(lowest_request), px(tallest_request)));
    const Clip clip(rect);
    std::vector<std::string> costs;
    for (size_t index = 0; index < requests.size(); ++index) {
        const Request& request = requests[index];
        costs.push_back(cost_in_words(frame, request));
        if (request.step >= frame.detail->steps) continue;
        Rect row = Rect::at(rect.min + size * to_vec(index % across, index / across), size).inset(px(6), px(2));
        if (!is_low)
            draw_map(frame, request, row.cut_left(std::min(row.height() - px(label_row), row.width() * 0.27F), px(16)),
                     gesture.hovered);
        draw_request(frame, request, row.cut_top(std::min(row.height(), px(tallest_diagram))));
    }
    const Message warp = tr("warp {} of {}", frame.focused_warp(), block_name(frame.launch(), frame.trace().block));
    return {.legend = {{Look::solid, tr("used"), frame.thread_colour(frame.focus.thread.value_or(0))},
                       {Look::solid, tr("fetched and not used"), colour::faint}},
            .caption = is_low ? "" : tr("Lit at the left: what {} touches.", warp),
            .headline = std::ranges::count(costs, costs[0]) == std::ssize(costs)
                            ? tr("Each of one warp's requests takes {}.", costs[0])
                            : tr("One warp's requests take {}.", listed(costs))};
}

/// Faults are easier to see in the matrices themselves.
bool suits_requests(const DocumentResult& result) {
    return has_output(result) && main_shape(result).columns > 0 && !has_error(result.report.findings);
}

}  // namespace

extern const ViewType requests_view{.id = "requests",
                                    .title = phrase("A warp's requests"),
                                    .accepts = suits_requests,
                                    .sentence = brief_sentence,
                                    .create = make_view<StatelessView<draw_requests>>,
                                    .shows_shared = true};

}  // namespace warplens::ui
