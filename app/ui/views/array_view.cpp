// Threads in their blocks, over the arrays that they touch.
#include "ui/views/levels/levels.h"
#include "ui/views/parts/array_layout.h"

namespace warplens::ui {
namespace {

constexpr float array_names_width = 66;
constexpr float hops_headroom = 72;
constexpr float passes_height = 34;
constexpr float brackets_above = 330;  ///< In a lower view the arcs need the passes' room.
constexpr float right_margin = 4;
constexpr float narrowest_framed_block = 14;

void draw_block_spans(const Frame& frame, const Strip& strip) {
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
void draw_overhang(const Strip& strip, i64 threads) {
    const Grid& grid = strip.grid;
    if (grid.rows > 1) return;
    index_labels(grid, grid.first, strip.end);
    if (!grid.is_close()) return;
    const std::optional<Rect> span = draw_past_the_end(strip, threads);
    if (span && span->width() > px(100))
        text(span->bottom() + px(0, 16), tr("past the end"), {14, colour::muted}, Align::centre);
}

void draw_hops(const Frame& frame, const Strip& strip, const std::vector<i64>& elements) {
    constexpr size_t most_hops = 200;
    const Grid& grid = strip.grid;
    const ImU32 ink = strip.headroom > 0 ? frame.thread_colour(frame.focus.thread.value_or(0)) : colour::text;
    for (size_t hop = 1; hop < std::min(elements.size(), most_hops); ++hop) {
        if (!grid.shows(elements[hop - 1]) || !grid.shows(elements[hop])) continue;
        const ImVec2 from = grid.cell(elements[hop - 1]).top() - px(0, 3);
        const ImVec2 to = grid.cell(elements[hop]).top() - px(0, 3);
        const float rise =
            std::min(std::fabs(to.x - from.x) * 0.45F, std::max(strip.headroom - px(desk_or_hall(14, 24)), px(10)));
        draw_list().AddBezierQuadratic(from, (from + to) / 2 - ImVec2(0, 2 * rise), to, ink,
                                       px(strip.headroom > 0 ? 2.5F : 1.5F));
        const std::string step = fmt::format("{:+}", elements[hop] - elements[hop - 1]);
        if (strip.headroom > px(30) && text_size(step, value_style(17)).x + px(4) < std::fabs(to.x - from.x))
            text((from + to) / 2 - ImVec2(0, rise + px(14)), step, value_style(17, ink), Align::centre);
    }
}

/// Brackets under runs of elements that were written in the same pass.
void draw_passes(const Frame& frame, const Strip& strip, size_t buffer) {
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

/// What a map of several rows shows, which its cells may be too small to say.
Message describe_map(const Frame& frame, const Strip& strip) {
    const Grid& grid = strip.grid;
    Message words;
    const i64 count = strip.buffer ? static_cast<i64>(frame.buffer(*strip.buffer).shape.count) : strip.end;
    if (grid.first >= count) return words;
    if (grid.first > 0 || grid.first + grid.count() < count) {
        const i64 last = std::min(grid.first + grid.count(), count) - 1;
        words = " " + tr("Shown: elements {} to {} of {}.", grouped(std::max<i64>(grid.first, 0)), grouped(last),
                         grouped(count));
    } else if (grid.rows > 1 && !frame.bound().refusal && grid.columns % frame.launch().block_threads() == 0) {
        words = " " + tr("A row is as long as {}.", counted(grid.columns / frame.launch().block_threads(), "block"));
    }
    if (is_too_fine(frame, grid)) words += " " + tr("Zoom in to tell the owners apart.");
    return words;
}

/// Every element at once. With `has_hops`, arcs join those that the focused thread writes.
Footer draw_whole_array(const Frame& frame, Rect rect, const Gesture& gesture, Camera& camera, bool has_hops) {
    std::vector<Strip> strips = strips_of(frame);
    const i64 threads = strips.front().end;
    Strip& output = strips.back();
    has_hops = has_hops && output.buffer;
    if (has_hops) output.headroom = px(hops_headroom);

    Rect area = rect;
    const float name_room = area.cut_left(px(array_names_width)).width();
    area.cut_right(px(right_margin));
    const bool has_brackets = has_hops && area.height() > px(brackets_above);
    if (has_brackets) area.cut_bottom(px(passes_height));
    const bool has_expected = output.buffer && !has_brackets;
    if (has_expected) area.cut_bottom(expected_height(frame));
    lay_out_strips(frame, camera, area, gesture, strips);

    const Clip clip(rect.inset(-px(16), 0));
    for (const Strip& strip : strips) {
        if (!strip.buffer && threads == 0) continue;
        draw_name(frame, strip, name_room);
        if (strip.buffer) {
            const bool dims = strip.headroom > 0 && frame.focus.thread && frame.colour_by == ColourBy::thread &&
                              !frame.has_rewrites();
            buffer_cells(frame, strip.grid, *strip.buffer, gesture.hovered, {.dim_others = dims});
            if (&strip == &output) draw_overhang(strip, frame.asks() ? 0 : threads);
            mark_accesses(frame, strip.grid, frame.region_of(*strip.buffer));
        } else {
            draw_block_spans(frame, strip);
            thread_cells(frame, strip.grid, gesture.hovered);
            draw_positions(frame, strip);
            if (frame.focus.thread) mark_cell(strip.grid, *frame.focus.thread);
        }
    }
    draw_links(frame, strips);
    if (has_expected) draw_expected(frame, output, output.grid.bounds().max.y + px(30));
    if (has_hops && (frame.is_stepping() || frame.has_run(frame.focus.thread)))
        draw_hops(frame, output, elements_written(frame, *output.buffer));
    if (has_brackets) draw_passes(frame, output, *output.buffer);

    // A fault may be smaller than a pixel here.
    for (const Finding& finding : frame.result.report.findings) {
        for (const Strip& strip : strips) {
            if (strip.buffer && finding.element && finding.region == frame.region_of(*strip.buffer) &&
                !strip.grid.is_close())
                mark_cell(strip.grid, *finding.element, colour::fault);
        }
    }
    Footer footer = strips_footer(frame);
    footer.caption += describe_map(frame, output);
    return footer;
}

template <bool HasHops>
class ArrayView final : public ZoomingView {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override {
        if (!frame.options.whole_array && offers(frame, rect.width()) == Offers::levels_or_map)
            return levels_.draw(frame, rect, gesture);
        return draw_whole_array(frame, rect, gesture, camera_, HasHops);
    }

    [[nodiscard]] Offers offers(const Frame& frame, float width) const override {
        const bool is_long = !fits_one_row(frame, width - px(array_names_width + right_margin));
        return is_long && has_levels(frame) ? Offers::levels_or_map : Offers::nothing;
    }

    void show_everything() override {
        ZoomingView::show_everything();
        levels_ = {};
    }

private:
    Levels levels_;
};

bool is_flat(const DocumentResult& result) {
    return main_shape(result).columns == 0;
}

Message passes_sentence(const DocumentResult& result) {
    return styled_sentence(result, {.when_covered = describe_passes(result)});
}

}  // namespace

extern const ViewType array_view{.id = "arrays",
                                 .title = phrase("Arrays"),
                                 .accepts = is_flat,
                                 .create = make_view<ArrayView<false>>,
                                 .zooms = true,
                                 .shows_inputs = true,
                                 .is_one_row = true,
                                 .colours_elements = true};

extern const ViewType hops_view{.id = "hops",
                                .title = phrase("Arrays, with each thread's hops"),
                                .accepts = is_flat,
                                .sentence = passes_sentence,
                                .create = make_view<ArrayView<true>>,
                                .colouring = Colouring::owners_and_passes,
                                .zooms = true,
                                .shows_inputs = true,
                                .is_one_row = true,
                                .colours_elements = true};

}  // namespace warplens::ui
