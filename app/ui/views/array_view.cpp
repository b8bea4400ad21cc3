// Threads in their blocks, over the arrays that they touch.
#include "ui/views/parts/array_layout.h"

namespace warplens::ui {
namespace {

constexpr float names_width = 66;
constexpr float hops_headroom = 72;
constexpr float passes_height = 34;
constexpr float narrowest_framed_block = 14;

void draw_blocks(const Frame& frame, const Strip& strip) {
    const Grid& grid = strip.grid;
    const i64 size = frame.launch().block_threads();
    if (grid.rows > 1 || grid.pitch.x * static_cast<float>(size) < px(narrowest_framed_block)) return;
    const i64 end = std::min(strip.end, grid.first + grid.columns);
    for (i64 first = std::max<i64>(grid.first, 0); first < end; first = (first / size + 1) * size) {
        const auto block = static_cast<u32>(first / size);
        const Rect box{grid.cell(first).min - px(0.5F, 32),
                       grid.cell(std::min(end, (first / size + 1) * size) - 1).max + px(0.5F, 7)};
        const bool by_block = frame.colour_by == ColourBy::block || frame.colour_by == ColourBy::pass;
        const ImU32 ink = by_block ? frame.block_colour(block) : colour::muted;
        fill(box, dimmed(ink, 0.12F), 6);
        outline(box, dimmed(ink, 0.8F), 1, 6);
        const Style style{15, ink, Face::strong};
        const std::string name = block_name(frame.launch(), block);
        if (text_size(name, style).x + px(14) <= box.width()) {
            text(box.min + px(9, 16), name, style);
        } else if (text_size(std::to_string(block), style).x + px(4) <= box.width()) {
            text(box.top() + px(0, 16), std::to_string(block), style, Align::centre);
        }
    }
}

/// Each thread's position variable, as the run left it in the thread map.
void draw_positions(Frame& frame, const Strip& strip) {
    const Grid& grid = strip.grid;
    if (grid.rows > 1 || !grid.is_close() || frame.bound().position.empty()) return;
    const auto records = frame.textures().threads(grid.first, grid.columns);
    const float y = grid.bounds().max.y + px(22);
    text({grid.origin.x - px(12), y}, frame.bound().variables[frame.bound().position[0]].name, mono(16, colour::muted),
         Align::right);
    size_t widest = 0;
    for (const ThreadRecord& record : records)
        widest = std::max(widest, std::to_string(static_cast<i32>(record.label)).size());
    for (i64 thread = std::max<i64>(grid.first, 0); grid.shows(thread) && thread < strip.end; ++thread) {
        const ThreadRecord& record = records[thread - grid.first];
        if ((record.state & thread_has_x) == 0) continue;
        const Rect cell = grid.cell(thread);
        cell_text({{cell.min.x, y - px(13)}, {cell.max.x, y + px(13)}}, std::to_string(static_cast<i32>(record.label)),
                  frame.focus.thread == thread ? colour::text : colour::muted, widest);
    }
}

void draw_name(const Frame& frame, const Strip& strip, float room) {
    const Grid& grid = strip.grid;
    const Message name = strip.buffer ? Message(frame.buffer(*strip.buffer).name) : tr("thread");
    const Rect bounds = grid.bounds();
    const bool tall = bounds.height() > px(52) && grid.rows > 1;
    const ImVec2 anchor(bounds.min.x - px(12), bounds.centre().y - (tall ? px(9) : 0));
    fitted_text(anchor, name, strip.buffer ? mono(22) : caption, room, Align::right);
    if (tall)
        fitted_text(anchor + px(0, 22), tr("{} a row", grouped(grid.columns)), {13, colour::muted}, room, Align::right);
}

/// Dashed cells under the spare threads, where the array has ended.
void draw_overhang(const Frame& frame, const Strip& strip, i64 threads) {
    const Grid& grid = strip.grid;
    const auto count = static_cast<i64>(frame.buffer(strip.buffer.value_or(0)).shape.count);
    const i64 end = std::min(std::max(threads, strip.end), grid.first + grid.columns);
    if (grid.rows > 1) return;
    index_labels(grid, grid.first, std::max(count, strip.end));
    if (!grid.is_close()) return;
    const i64 first = std::max(strip.end, grid.first);
    for (i64 index = first; index < end; ++index) dashed_outline(grid.cell(index).inset(1), colour::faint);
    const Rect span{grid.cell(first).min, grid.cell(end - 1).max};
    if (first < end && span.width() > px(90))
        text(span.bottom() + px(0, 16), tr("past the end"), {14, colour::muted}, Align::centre);
}

/// Where the focused thread's line crosses a strip: at the focused index if it touches that, or else at its first.
std::optional<i64> linked_element(const Frame& frame, size_t buffer) {
    std::optional<i64> linked;
    for (const ElementAccess& access : frame.detail->history.accesses) {
        if (access.region == frame.region_of(buffer) && (!linked || access.element == frame.focus.element))
            linked = access.element;
    }
    return linked;
}

/// The focused thread's line down through the strips. Between two inputs the lesson's operator stands instead.
void draw_links(const Frame& frame, const std::vector<Strip>& strips) {
    if (!frame.focus.thread || !frame.shows_accesses()) return;
    const LessonPtr lesson = frame.result.document.lesson();
    const std::string operation = lesson ? lesson->operation : "";
    std::optional<ImVec2> from;
    bool from_input = false;
    for (const Strip& strip : strips) {
        const std::optional<i64> index = strip.buffer ? linked_element(frame, *strip.buffer) : *frame.focus.thread;
        if (!index || strip.grid.rows > 1 || !strip.grid.shows(*index)) {
            from.reset();
            continue;
        }
        const Rect cell = strip.grid.cell(*index);
        const bool is_input = strip.buffer && frame.buffer(*strip.buffer).is_const;
        if (from && from_input && is_input && !operation.empty()) {
            if (cell.min.y - from->y > px(20)) text((*from + cell.top()) / 2, operation, mono(22), Align::centre);
        } else if (from && strip.headroom == 0 && from->y < cell.min.y - px(4)) {
            line(*from, cell.top() - px(0, 2), colour::text, 2);
        }
        from = cell.bottom() + px(0, strip.buffer ? 2 : 35);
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

void draw_hops(const Frame& frame, const Strip& strip, const std::vector<i64>& elements) {
    constexpr size_t most_hops = 200;
    const Grid& grid = strip.grid;
    const ImU32 ink = strip.headroom > 0 ? frame.thread_colour(frame.focus.thread.value_or(0)) : colour::text;
    for (size_t hop = 1; hop < std::min(elements.size(), most_hops); ++hop) {
        if (!grid.shows(elements[hop - 1]) || !grid.shows(elements[hop])) continue;
        const ImVec2 from = grid.cell(elements[hop - 1]).top() - px(0, 3);
        const ImVec2 to = grid.cell(elements[hop]).top() - px(0, 3);
        const float rise = std::min(std::fabs(to.x - from.x) * 0.45F, std::max(strip.headroom - px(14), px(10)));
        draw_list().AddBezierQuadratic(from, (from + to) / 2 - ImVec2(0, 2 * rise), to, ink,
                                       px(strip.headroom > 0 ? 2.5F : 1.5F));
        const std::string step = fmt::format("{:+}", elements[hop] - elements[hop - 1]);
        if (strip.headroom > px(30) && text_size(step, mono(17)).x + px(4) < std::fabs(to.x - from.x))
            text((from + to) / 2 - ImVec2(0, rise + px(14)), step, mono(17, ink), Align::centre);
    }
}

/// Brackets under runs of elements that were written in the same pass.
void draw_passes(Frame& frame, const Strip& strip, size_t buffer) {
    const Grid& grid = strip.grid;
    if (grid.rows > 1 || !grid.is_close() || frame.result.maps.totals[buffer].passes < 2) return;
    const auto records = frame.textures().writes(buffer, grid.first, grid.columns);
    for (i64 first = 0, end = 0; first < grid.columns; first = end) {
        end = first + 1;
        while (end < grid.columns && records[end].count > 0 && records[first].count > 0 &&
               records[end].pass == records[first].pass)
            ++end;
        const Rect span{grid.cell(grid.first + first).min, grid.cell(grid.first + end - 1).max + px(0, 32)};
        const std::string label = tr("pass {}", records[first].pass);
        if (records[first].count == 0 || text_size(label, caption).x > span.width()) continue;
        line({span.min.x + px(2), span.max.y}, span.max - px(2, 0), colour::faint);
        text(span.bottom() + px(0, 14), label, caption, Align::centre);
    }
}

Message ownership(const Frame& frame, size_t buffer, const std::vector<i64>& elements) {
    constexpr size_t most_listed = 8;
    if (frame.detail == nullptr || !frame.focus.thread || frame.is_stepping()) return "";
    const std::string who = capitalised(thread_name(frame.launch(), *frame.focus.thread));
    const Region& region = frame.buffer(buffer);
    if (elements.empty())
        return frame.detail->history.accesses.empty() ? tr("{} is idle.", who)
                                                      : tr("{} writes nothing in {}.", who, region.name);
    if (elements.size() == 1) return tr("{} writes {}.", who, element_name(region, elements[0]));
    std::vector<std::string> numbers;
    for (size_t index = 0; index < std::min(elements.size(), most_listed); ++index)
        numbers.push_back(std::to_string(elements[index]));
    return tr("{} owns {}.", who, joined(numbers, ", ") + (elements.size() > most_listed ? " …" : ""));
}

/// With `Hops`, arcs join the elements that the focused thread writes.
template <bool Hops>
Footer draw_arrays(Frame& frame, Rect rect, const Gesture& gesture, Camera& camera) {
    const BoundLaunch& bound = frame.bound();
    const std::optional<size_t> output = main_buffer(frame.result);

    const i64 threads = bound.thread_map.by_position ? 0 : bound.thread_map.width;
    std::vector<Strip> strips{{.end = threads}};
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        const u64 end = bound.buffer(buffer).shape.count + frame.result.maps.totals[buffer].strays_after;
        strips.push_back({buffer, static_cast<i64>(end), Hops && buffer == output ? px(hops_headroom) : 0});
    }
    // The output goes last.
    std::stable_partition(strips.begin() + 1, strips.end(), [&](const Strip& strip) { return strip.buffer != output; });
    Rect area = rect;
    const float name_room = area.cut_left(px(names_width)).width();
    area.cut_right(px(4));
    if (Hops) area.cut_bottom(px(passes_height));
    lay_out_strips(frame, camera, area, gesture, strips);

    const Clip clip(rect.inset(-px(16), 0));
    for (const Strip& strip : strips) {
        if (!strip.buffer && threads == 0) continue;
        draw_name(frame, strip, name_room);
        if (strip.buffer) {
            buffer_cells(frame, strip.grid, *strip.buffer, gesture.hovered,
                         strip.headroom > 0 && frame.focus.thread && frame.colour_by == ColourBy::thread);
            if (&strip == &strips.back()) draw_overhang(frame, strip, threads);
            mark_accesses(frame, strip.grid, bound.buffers[*strip.buffer]);
        } else {
            draw_blocks(frame, strip);
            thread_cells(frame, strip.grid, gesture.hovered);
            draw_positions(frame, strip);
            if (frame.focus.thread) mark_cell(strip.grid, *frame.focus.thread);
        }
    }
    draw_links(frame, strips);

    Footer footer{.legend = {{Look::solid, tr("written")}, {Look::dim, tr("read")}}};
    if (frame.result.maps.threads_idle > 0) footer.legend.push_back({Look::idle, tr("idle thread")});
    if (!output) return with_faults(frame, footer);
    const std::vector<i64> written = elements_written(frame, *output);
    if (Hops && (frame.is_stepping() || frame.has_run(frame.focus.thread))) draw_hops(frame, strips.back(), written);
    if (Hops) draw_passes(frame, strips.back(), *output);
    footer.caption = ownership(frame, *output, written);
    if (strips.back().grid.pitch.x < 4)
        footer.caption += tr("  The cells are too small to tell apart: zoom in with the wheel.");
    return with_faults(frame, footer);
}

bool is_flat(const DocumentResult& result) {
    return main_shape(result).columns == 0;
}

Message passes_sentence(const DocumentResult& result) {
    return summarise(result, {.when_covered = describe_passes(result)});
}

}  // namespace

extern const ViewType array_view{.id = "arrays",
                                 .accepts = is_flat,
                                 .create = make_view<CameraOnlyView<draw_arrays<false>>>,
                                 .zooms = true,
                                 .is_one_row = true};

extern const ViewType hops_view{.id = "hops",
                                .accepts = is_flat,
                                .sentence = passes_sentence,
                                .create = make_view<CameraOnlyView<draw_arrays<true>>>,
                                .colouring = Colouring::owners_and_passes,
                                .zooms = true,
                                .is_one_row = true};

}  // namespace warplens::ui
