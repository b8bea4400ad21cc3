#include "ui/views/parts/strips.h"

#include <ranges>
#include "ui/views/parts/tie_marks.h"

namespace warplens::ui {
namespace {

/// Where the focused thread's line crosses a strip: at the focused index if it touches that, or else at its first.
std::optional<i64> linked_element(const Frame& frame, const Strip& strip) {
    std::optional<i64> linked;
    for (const ElementAccess& access : frame.detail->history.accesses) {
        const bool is_here = access.region == frame.region_of(*strip.buffer) && strip.grid.shows(access.element);
        if (is_here && (!linked || access.element == frame.focus.element)) linked = access.element;
    }
    return linked;
}

Message ownership(const Frame& frame, size_t buffer) {
    constexpr size_t most_listed = 8;
    if (frame.detail == nullptr || !frame.focus.thread || frame.is_stepping()) return "";
    const std::vector<i64> elements = elements_written(frame, buffer);
    const std::string who = capitalised(thread_name(frame.launch(), *frame.focus.thread));
    const Region& region = frame.buffer(buffer);
    if (elements.empty())
        return frame.detail->history.accesses.empty() ? tr("{} is idle.", who)
                                                      : tr("{} writes nothing in {}.", who, region.name);
    // On a slide, the evidence says that already.
    if (elements.size() == 1 && frame.is_terse) return "";
    if (elements.size() == 1) return tr("{} writes {}.", who, element_name(region, elements[0]));

    std::vector<std::string> numbers;
    for (const i64 element : elements | std::views::take(most_listed)) numbers.push_back(std::to_string(element));
    return elements.size() > most_listed ? tr("{} owns {} and more.", who, joined(numbers, ", "))
                                         : tr("{} owns {}.", who, joined(numbers, ", "));
}

}  // namespace

std::vector<Strip> strips_of(const Frame& frame) {
    const BoundLaunch& bound = frame.bound();
    std::vector<Strip> strips{{.end = bound.thread_map.by_position ? 0 : bound.thread_map.width, .footroom = px(35)}};
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        const u64 end = bound.buffer(buffer).shape.count + frame.result.maps.totals[buffer].strays_after;
        strips.push_back({buffer, static_cast<i64>(end)});
    }
    const std::optional<size_t> output = main_buffer(frame.result);
    std::stable_partition(strips.begin() + 1, strips.end(), [&](const Strip& strip) { return strip.buffer != output; });
    return strips;
}

void draw_positions(const Frame& frame, const Strip& threads) {
    const Grid& grid = threads.grid;
    if (grid.rows > 1 || !grid.is_close() || frame.bound().position.empty() || frame.asks()) return;
    const auto records = frame.textures().threads(grid.first, grid.columns);
    const float y = grid.bounds().max.y + threads.footroom - px(13);
    const std::string& name = frame.bound().variables[frame.bound().position[0]].name;
    fitted_text({grid.origin.x - px(12), y}, name, value_style(16, colour::muted), px(54), Align::right);

    size_t widest = 0;
    for (const ThreadRecord& record : records)
        widest = std::max(widest, std::to_string(static_cast<i32>(record.label)).size());
    for (i64 thread = std::max<i64>(grid.first, 0); grid.shows(thread) && thread < threads.end; ++thread) {
        const ThreadRecord& record = records[thread - grid.first];
        if ((record.state & thread_has_x) == 0) continue;
        const Rect cell = grid.cell(thread);
        cell_text({{cell.min.x, y - px(13)}, {cell.max.x, y + px(13)}}, std::to_string(static_cast<i32>(record.label)),
                  frame.focus.thread == thread ? colour::text : colour::muted, widest);
    }
}

std::optional<Rect> draw_past_the_end(const Strip& strip, i64 end) {
    const Grid& grid = strip.grid;
    const i64 first = std::max(strip.end, grid.first);
    end = std::min(end, grid.first + grid.columns);
    if (first >= end) return std::nullopt;
    for (i64 index = first; index < end; ++index) dashed_outline(grid.cell(index).inset(1), colour::faint);
    return Rect{grid.cell(first).min, grid.cell(end - 1).max};
}

float expected_height(const Frame& frame) {
    const CheckReport& report = frame.result.report;
    return report.expected_output && report.expected_buffer == frame.output() && !frame.is_terse ? px(44) : 0;
}

void draw_expected(const Frame& frame, const Strip& output, float top) {
    if (expected_height(frame) == 0 || output.grid.rows > 1 || !output.grid.is_close()) return;
    const Region& region = frame.buffer(frame.output());
    Grid grid = output.grid;
    grid.origin.y = top;
    grid.pitch.y = std::min(grid.pitch.y, expected_height(frame) - px(6));
    fitted_text(grid.bounds().left() - px(12, 0), tr("expected"), caption, px(62), Align::right);
    for (i64 index = std::max<i64>(grid.first, 0); grid.shows(index) && std::cmp_less(index, region.shape.count);
         ++index) {
        const bool is_wrong = frame.is_wrong(frame.output(), index);
        const u8* value = frame.result.report.expected_output->data() + index * region.shape.element_bytes();
        fill(grid.cell(index), dimmed(colour::text, 0.05F), 4);
        if (is_wrong) outline(grid.cell(index), colour::text, 1.5F);
        cell_text(grid.cell(index),
                  rounded_to_fit(format_element(region.shape, value),
                                 std::max(grid.pitch.x, width_for_letters(is_wrong ? 4 : 0))),
                  is_wrong ? colour::text : colour::muted, 3);
    }
}

void draw_links(const Frame& frame, const std::vector<Strip>& strips) {
    if (!frame.focus.thread || !frame.shows_accesses()) return;
    const LessonPtr lesson = frame.result.document.lesson();
    const std::string operation = lesson ? lesson->operation : "";
    std::optional<ImVec2> from;
    bool from_input = false;
    for (const Strip& strip : strips) {
        const std::optional<i64> index = strip.buffer ? linked_element(frame, strip) : *frame.focus.thread;
        if (!index || strip.grid.rows > 1 || !strip.grid.shows(*index)) {
            from.reset();
            continue;
        }
        const Rect cell = strip.grid.cell(*index);
        const bool is_input = strip.buffer && frame.buffer(*strip.buffer).is_const;
        if (from && from_input && is_input && !operation.empty() && cell.min.y - from->y > px(20)) {
            text((*from + cell.top()) / 2, operation, mono(22), Align::centre);
        } else if (from && strip.headroom == 0 && from->y < cell.min.y - px(4)) {
            line(*from, cell.top() - px(0, 2), colour::text, 2);
        }
        from = cell.bottom() + ImVec2(0, std::max(strip.footroom, px(2)));
        from_input = is_input;
    }
}

std::vector<i64> elements_written(const Frame& frame, size_t buffer) {
    std::vector<i64> elements;
    if (frame.detail == nullptr) return elements;
    for (const ElementAccess& access : frame.detail->history.accesses) {
        if (access.is_write && access.region == frame.region_of(buffer)) elements.push_back(access.element);
    }
    return elements;
}

Footer strips_footer(const Frame& frame) {
    Footer footer{.legend = {{Look::solid, tr("written")}, {Look::dim, tr("read")}}};
    if (frame.result.maps.threads_idle > 0) footer.legend.push_back({Look::idle, tr("idle thread")});
    if (const std::optional<size_t> output = main_buffer(frame.result)) footer.caption = ownership(frame, *output);
    if (frame.ties != nullptr) footer.caption = describe_ties(frame);
    return with_faults(frame, footer);
}

}  // namespace warplens::ui
