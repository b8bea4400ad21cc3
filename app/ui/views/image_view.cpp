// An image under the grid that works on it.
#include <cmath>

#include "ui/views/view.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float closest = 130;
constexpr float thumbnail_margins = 44;  ///< For its name, and the gap under it.
constexpr float least_pixel_for_grey =
    24;  ///< From these sizes on, a pixel shows its value, and then also its index and thread.
constexpr float least_pixel_for_colour = 60;
constexpr float least_pixel_for_index = 76;

/// The image on screen. `grid` is for finding pixels' places; it covers the whole image, seen or not.
struct Placement {
    Rect rect;
    Grid grid;
    bool shows_before = false;  ///< The image as it was before the launch.

    [[nodiscard]] float scale() const { return grid.pitch.x; }
    [[nodiscard]] Rect pixel(i64 x, i64 y) const { return Rect::at(grid.origin + to_vec(x, y) * scale(), grid.pitch); }
    [[nodiscard]] std::array<i64, 2> pixel_at(ImVec2 point) const {
        const ImVec2 place = (point - grid.origin) / scale();
        return {static_cast<i64>(std::floor(place.x)), static_cast<i64>(std::floor(place.y))};
    }
};

/// The image with some room for the threads that hang over its edges.
ImVec2 extent_of(const Frame& frame, const Shape& shape) {
    const ImVec2 image = to_vec(shape.columns, shape.rows());
    const ThreadMapShape& map = frame.bound().thread_map;
    if (!map.by_position) return image;
    const auto room = [&](u32 mapped, float pixels) {
        return std::min(static_cast<float>(mapped), pixels * 1.06F + 8);
    };
    return {room(map.width, image.x), room(map.height, image.y)};
}

/// The camera's zoom is in screen pixels an image pixel, and its x and y are the image point in the middle.
Placement place(const Frame& frame, Camera& camera, const Rect& rect, const Gesture& gesture, const Shape& shape) {
    const ImVec2 extent = extent_of(frame, shape);
    const double fit = std::clamp(std::min(rect.width() / extent.x, rect.height() / extent.y), 1e-3F, px(closest));

    if (!camera.zoom) camera = {std::nullopt, extent.x / 2, extent.y / 2};
    const auto centre_on_focus = [&] {
        const i64 element = frame.focus.element.value_or(0);
        const i64 row = divide_down(element, static_cast<i64>(shape.columns));
        camera.x = static_cast<double>(element - row * static_cast<i64>(shape.columns)) + 0.5;
        camera.y = static_cast<double>(row) + 0.5;
    };
    double scale = camera.zoom.value_or(fit);
    if (frame.reveals_selection && frame.finding && frame.focus.element) {
        scale = std::max<double>(fit, px(20));
        centre_on_focus();
    }
    const double zoomed = std::clamp<double>(scale * gesture.zoom, fit, px(closest));
    if (gesture.zoom > 1 && !gesture.hovered && frame.focus.element) centre_on_focus();
    // The image point under the pointer stays there.
    if (gesture.hovered) {
        const ImVec2 pivot = gesture.pivot - rect.centre();
        camera.x += pivot.x / scale - pivot.x / zoomed;
        camera.y += pivot.y / scale - pivot.y / zoomed;
    }
    camera.x = std::clamp<double>(camera.x - gesture.drag.x / zoomed, 0, extent.x);
    camera.y = std::clamp<double>(camera.y - gesture.drag.y / zoomed, 0, extent.y);
    // The image fills the view wherever it can.
    const auto keep_inside = [&](double& middle, float length, float room) {
        const double half = std::min<double>(room / zoomed, length) / 2;
        middle = std::clamp(middle, half, length - half);
    };
    keep_inside(camera.x, extent.x, rect.width());
    keep_inside(camera.y, extent.y, rect.height());
    camera = zoomed > fit ? Camera{zoomed, camera.x, camera.y} : Camera{std::nullopt, extent.x / 2, extent.y / 2};

    const ImVec2 origin(static_cast<float>(std::round(rect.centre().x - camera.x * zoomed)),
                        static_cast<float>(std::round(rect.centre().y - camera.y * zoomed)));
    return {rect, Grid::of(shape, origin, static_cast<float>(zoomed))};
}

/// Labels the blocks along the top or left edge, with whichever of blockIdx.x and .y changes there in the thread map.
void draw_axis(Frame& frame, const Placement& view, size_t axis) {
    const ThreadMapShape& map = frame.bound().thread_map;
    const LaunchConfig& launch = frame.launch();
    if (!map.by_position || view.scale() * static_cast<float>(std::max(launch.block.x, launch.block.y)) < px(9)) return;
    const std::array<i64, 2> corner = view.pixel_at(view.rect.min);
    const std::array<i64, 2> start{std::max<i64>(corner[0], 0), std::max<i64>(corner[1], 0)};
    const i64 end = std::min<i64>(view.pixel_at(view.rect.max)[axis] + 1, axis == 0 ? map.width : map.height);
    const i64 stride = std::max<i64>(1, std::lround(px(3) / view.scale()));
    const i64 count = std::max<i64>(0, (end - start[axis] + stride - 1) / stride);
    const auto records =
        frame.textures().threads(start[1] * map.width + start[0], count, stride * (axis == 0 ? 1 : map.width));

    // The thread map was sampled along the edge. Each run of samples from one block gives that block and its middle.
    std::vector<std::pair<Dim3, float>> blocks;
    for (i64 first = 0, next = 0; first < count && (records[first].state & thread_ran) != 0; first = next) {
        next = first + 1;
        const u32 block = launch.block_of(records[first].label);
        while (next < count && (records[next].state & thread_ran) != 0 && launch.block_of(records[next].label) == block)
            ++next;
        const auto edge = [&](i64 sample) {
            return std::clamp(view.grid.origin[axis] + static_cast<float>(start[axis] + sample * stride) * view.scale(),
                              view.rect.min[axis], view.rect.max[axis]);
        };
        blocks.emplace_back(launch.grid.at(block), (edge(first) + edge(next)) / 2);
    }
    if (blocks.size() < 2) return;
    const size_t changing = blocks[0].first.x != blocks[1].first.x ? 0 : 1;
    const Style style = mono(13, colour::muted);
    const ImVec2 edge(std::max(view.rect.min.x, view.grid.origin.x), std::max(view.rect.min.y, view.grid.origin.y));
    const float needed = axis == 0 ? text_size(std::to_string(blocks.back().first[changing]), style).x + px(8) : px(19);
    const float spacing = (blocks.back().second - blocks.front().second) / static_cast<float>(blocks.size() - 1);
    const u32 every = std::bit_ceil(static_cast<u32>(std::ceil(needed / std::max(spacing, 1.0F))));
    float free_from = 0;
    for (const auto& [index, middle] : blocks) {
        if (index[changing] % every != 0 || middle < free_from) continue;
        free_from = middle + needed * 0.8F;
        const std::string number = std::to_string(index[changing]);
        if (axis == 0) {
            text({middle, edge.y - px(11)}, number, style, Align::centre);
        } else {
            text({edge.x - px(7), middle}, number, style, Align::right);
        }
    }
    if (axis == 0)
        text({view.rect.centre().x, edge.y - px(29)}, changing == 0 ? "blockIdx.x" : "blockIdx.y", style,
             Align::centre);
}

/// A pixel's bytes as the picture shows them now.
const u8* shown_value(Frame& frame, const Placement& view, size_t buffer, i64 index, const WriteRecord& record,
                      const u8* after) {
    const Region& region = frame.buffer(buffer);
    const BlockState::Element* stepped =
        frame.is_stepping() ? frame.detail->block.find(frame.region_of(buffer), index) : nullptr;
    if (!view.shows_before && stepped != nullptr && stepped->writer) return stepped->data.data();
    if (!view.shows_before && frame.has_run(writer_of(record))) return after;
    return region.contents ? region.contents->data() + index * region.shape.element_bytes() : nullptr;
}

ImU32 pixel_colour(const Shape& shape, const u8* value) {
    return shape.channels == 1 ? IM_COL32(value[0], value[0], value[0], 255)
                               : IM_COL32(value[0], value[1], value[2], 255);
}

void label_pixel(const Frame& frame, const Rect& cell, const Shape& shape, const u8* value, i64 index,
                 std::optional<ThreadId> writer) {
    const ImU32 ink = value[shape.channels == 1 ? 0 : 1] > 135 ? colour::ink : colour::white;
    const std::string number =
        shape.channels == 1 ? std::to_string(value[0]) : fmt::format("{} {} {}", value[0], value[1], value[2]);
    const bool roomy = cell.width() >= px(least_pixel_for_index);
    cell_text(cell.inset(px(2), roomy ? cell.height() * 0.3F : 0), number, ink, shape.channels == 1 ? 3 : 11);
    if (!roomy) return;
    const Style small = mono(12, ink);
    text(cell.centre() + px(0, 23), fmt::format("[{}]", index), small, Align::centre);
    const Dim3 thread = frame.launch().block.at(frame.launch().rank_of(writer.value_or(0)));
    if (writer) text(cell.centre() - px(0, 23), fmt::format("t({},{})", thread.x, thread.y), small, Align::centre);
}

void draw_values(Frame& frame, const Placement& view, size_t buffer) {
    const Shape& shape = frame.buffer(buffer).shape;
    if (view.scale() < px(shape.channels == 1 ? least_pixel_for_grey : least_pixel_for_colour)) return;
    const auto [left, top] = view.pixel_at(view.rect.min);
    const auto [right, bottom] = view.pixel_at(view.rect.max);
    const i64 first = std::max<i64>(left, 0);
    const i64 count = std::min(right + 1, view.grid.columns) - first;
    if (count <= 0) return;
    for (i64 y = std::max<i64>(top, 0); y < std::min(bottom + 1, view.grid.rows); ++y) {
        const i64 start = y * view.grid.columns + first;
        const auto values = frame.textures().values(buffer, start, count);
        const auto records = frame.textures().writes(buffer, start, count);
        for (i64 x = 0; x < count; ++x) {
            const Rect cell = view.pixel(first + x, y);
            const u8* value =
                shown_value(frame, view, buffer, start + x, records[x], &values[x * shape.element_bytes()]);
            if (value == nullptr || !view.rect.contains(cell.min) || !view.rect.contains(cell.max)) continue;
            label_pixel(frame, cell, shape, value, start + x,
                        frame.bound().refusal ? std::nullopt : writer_of(records[x]));
        }
    }
}

void draw_progress(const Frame& frame, const Placement& view, size_t buffer) {
    for (const auto& [key, element] : frame.detail->block.elements) {
        if (key.first != frame.region_of(buffer) || !element.writer) continue;
        fill(view.grid.cell(key.second), pixel_colour(frame.buffer(buffer).shape, element.data.data()));
    }
}

void offer_pixel(Frame& frame, const Placement& view, size_t buffer, bool hovered) {
    const auto [x, y] = view.pixel_at(ImGui::GetMousePos());
    const ThreadMapShape& map = frame.bound().thread_map;
    if (!hovered || !view.rect.has_pointer() || x < 0 || y < 0) return;
    if (x < view.grid.columns && y < view.grid.rows) {
        frame.offer({frame.buffer(buffer).name, y * view.grid.columns + x}, true);
    } else if (map.by_position && x < map.width && y < map.height) {
        const ThreadRecord record = frame.textures().threads(y * map.width + x)[0];
        frame.offer({.thread = record.label}, (record.state & thread_ran) != 0);
    }
}

/// What "Before" shows: the buffer's own first contents, or for an output, the image that it was made from.
size_t before_buffer(const Frame& frame, size_t buffer) {
    const BoundLaunch& bound = frame.bound();
    if (frame.result.maps.totals[buffer].reads > 0) return buffer;
    for (size_t other = 0; other < bound.buffers.size(); ++other) {
        const Shape& shape = bound.buffer(other).shape;
        const bool same_size =
            shape.columns == bound.buffer(buffer).shape.columns && shape.count == bound.buffer(buffer).shape.count;
        if (other != buffer && same_size && is_image(shape) && bound.buffer(other).contents) return other;
    }
    return buffer;
}

/// A few missed rows of a large image are only a hairline, so they get a label.
void label_holes(const Frame& frame, const Placement& view, size_t buffer) {
    if (!frame.has_holes(buffer) || view.shows_before) return;
    const u64 count = frame.buffer(buffer).shape.count;
    const BufferTotals& totals = frame.result.maps.totals[buffer];
    const auto first = static_cast<i64>(count - totals.from_first_hole);
    const bool whole_rows = first % view.grid.columns == 0;
    const i64 to_middle = whole_rows ? view.grid.columns / 2 : view.grid.columns * (view.grid.rows / 2);
    const ImVec2 tip = view.grid.cell(first + to_middle).min;
    const std::string label = tr("{} never touched", counted(count - totals.written, "pixel"));
    const ImVec2 size = text_size(label, body) + px(20, 10);
    const Rect box =
        Rect::at(tip - (whole_rows ? ImVec2(size.x / 2, size.y + px(26)) : ImVec2(size.x + px(26), size.y / 2)), size);
    if (!view.rect.contains(box.min) || !view.rect.contains(tip)) return;
    line(box.centre(), tip, colour::fault, 2);
    fill(box, colour::well, 6);
    outline(box, colour::fault, 1.5F, 6);
    text(box.centre(), label, body, Align::centre);
}

/// Returns whether "Before" is chosen now.
bool draw_thumbnails(Frame& frame, Rect rect, const Placement& view, size_t buffer, bool is_zoomed) {
    bool wants_before = view.shows_before;
    const ImVec2 size = to_vec(view.grid.columns, view.grid.rows);
    const float scale =
        std::max(1e-3F, std::min(rect.width() / size.x, (rect.height() / 2 - px(thumbnail_margins)) / size.y));
    rect.cut_top((rect.height() - 2 * (size.y * scale + px(thumbnail_margins))) / 2);
    for (const bool before : {true, false}) {
        const bool chosen = before == view.shows_before;
        text(rect.cut_top(px(name_row)).left(), before ? tr("Before") : tr("After"), chosen ? body : note);
        const Rect thumb = Rect::at(rect.cut_top(size.y * scale + px(16)).min, size * scale);
        paint(frame, thumb, thumb.min,
              render::ImagePaint{.common = {.buffer = before ? before_buffer(frame, buffer) : buffer},
                                 .scale = scale,
                                 .plain = true,
                                 .before = before});
        if (touch(before ? "before" : "after", thumb).clicked) wants_before = before;
        if (chosen) outline(thumb.inset(-px(3)), colour::accent, 2);
        if (!chosen || !is_zoomed) continue;
        const Clip clip(thumb);
        const auto to_thumb = [&](ImVec2 point) {
            return thumb.min + (point - view.grid.origin) / view.scale() * scale;
        };
        outline(Rect{to_thumb(view.rect.min), to_thumb(view.rect.max)}.inset(-1), colour::amber, 1.5F, 0);
    }
    return wants_before;
}

Message describe_focus(const Frame& frame, size_t buffer) {
    if (frame.detail == nullptr || !frame.focus.thread) return {};
    const Trace& trace = frame.trace();
    const auto columns = static_cast<i64>(frame.buffer(buffer).shape.columns);
    const std::set<i64> pixels =
        elements_touched(frame.bound(), trace, trace.steps.size(), frame.focused_warp(), frame.region_of(buffer), true);
    std::set<i64> rows;
    for (const i64 pixel : pixels) rows.insert(divide_down(pixel, columns));

    const Message footprint =
        pixels.empty() ? tr("touches nothing")
                       : tr("touches {} in {}", counted(pixels.size(), "pixel"), counted(rows.size(), "row"));
    const std::string arithmetic = frame.index_arithmetic();
    return tr("Outlined: {}. Filled: warp {}, which {}.", block_name(frame.launch(), trace.block), frame.focused_warp(),
              footprint) +
           (arithmetic.empty() ? "" : "   " + arithmetic);
}

class ImageView final : public ZoomingView {
public:
    Footer draw(Frame& frame, Rect rect, const Gesture& gesture) override;

    void save(ViewSettings& settings) const override {
        ZoomingView::save(settings);
        settings.show_before = shows_before_;
    }

    void restore(const ViewSettings& settings) override {
        ZoomingView::restore(settings);
        shows_before_ = settings.show_before;
    }

private:
    bool shows_before_ = false;
};

Footer ImageView::draw(Frame& frame, Rect rect, const Gesture& gesture) {
    const size_t buffer = frame.output();
    const Rect side = rect.cut_right(rect.width() * 0.17F);
    const Rect area{rect.min + px(26, 38), rect.max - px(18, 6)};
    Placement view = place(frame, camera_, area, gesture, frame.buffer(buffer).shape);
    view.shows_before = shows_before_;
    const LaunchConfig& launch = frame.launch();
    const size_t displayed = view.shows_before ? before_buffer(frame, buffer) : buffer;
    const float block_size = view.scale() * std::sqrt(static_cast<float>(launch.block.count()));
    {
        const Clip clip(area);
        transcript::add_control("image", view.grid.bounds());
        paint(frame, area, view.grid.origin,
              render::ImagePaint{.common = {.buffer = displayed},
                                 .scale = view.scale(),
                                 .before = view.shows_before,
                                 .tint = frame.tint_image,
                                 .outline_strength = std::clamp((block_size - 3) / 60, 0.0F, 0.6F)});
        if (frame.is_stepping() && !view.shows_before) draw_progress(frame, view, buffer);
        draw_values(frame, view, displayed);
        label_holes(frame, view, buffer);
        Grid with_strays = view.grid;
        with_strays.rows *= 2;  // Accesses past the end are marked under the image.
        if (view.scale() >= 5 || frame.finding) mark_accesses(frame, with_strays, frame.region_of(buffer));
    }
    for (const size_t axis : {0, 1}) draw_axis(frame, view, axis);
    offer_pixel(frame, view, buffer, gesture.hovered);
    shows_before_ = draw_thumbnails(frame, side, view, buffer, camera_.zoom.has_value());

    Footer footer{.caption = describe_focus(frame, buffer)};
    if (frame.result.maps.threads_idle > 0 && frame.bound().thread_map.by_position)
        footer.legend.push_back({Look::solid, tr("idle threads, over the edge"), dimmed(colour::text, 0.2F)});
    return with_faults(frame, footer);
}

bool accepts(const DocumentResult& result) {
    return is_image(main_shape(result));
}

}  // namespace

extern const ViewType image_view{.id = "image",
                                 .accepts = accepts,
                                 .sentence = pixel_sentence,
                                 .create = make_view<ImageView>,
                                 .colouring = Colouring::owners_or_plain,
                                 .zooms = true};

}  // namespace warplens::ui
