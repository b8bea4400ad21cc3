// An image under the grid that works on it.
#include <cmath>

#include "core/inputs/expression.h"
#include "ui/views/plane/plane.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float closest = 130;
constexpr float thumbnail_margins = 44;  ///< For its name, and the gap under it.
constexpr float thumbnails_above = 760;  ///< In a narrower view, only an overview shows, and only while it is zoomed.
constexpr float overview_width = 130;

/// The columns and rows of the image, and of the threads that hang over its edges, as far as they are given room.
std::array<i64, 2> extent_of(const Frame& frame, size_t buffer) {
    constexpr i64 small_image = 128;
    const Shape& shape = frame.buffer(buffer).shape;
    std::array extent{static_cast<i64>(shape.columns), static_cast<i64>(shape.rows())};
    if (!has_positions(frame, buffer)) return extent;
    const ThreadMapShape& map = frame.bound().thread_map;
    for (const size_t axis : {0, 1}) {
        const i64 pixels = extent.at(axis);
        i64& end = extent.at(axis) = std::min<i64>(axis == 0 ? map.width : map.height, pixels + pixels / 16 + 8);
        if (pixels > small_image) continue;
        // The map is larger than the grid, and around a small image the difference would show.
        const u64 stride = axis == 0 ? 1 : map.width;
        const auto beyond = frame.textures().threads(pixels * static_cast<i64>(stride), end - pixels, stride);
        while (end > pixels && (beyond[end - pixels - 1].state & thread_ran) == 0) --end;
    }
    return extent;
}

/// The camera's zoom is in screen pixels an image pixel, and its x and y are the image point in the middle.
Grid place_image(const Frame& frame, Camera& camera, const Rect& rect, const Gesture& gesture, ImVec2 extent) {
    const Shape& shape = frame.buffer(frame.output()).shape;
    const double fit = std::clamp(std::min(rect.width() / extent.x, rect.height() / extent.y), 1e-3F, px(closest));

    if (!camera.zoom) camera = {std::nullopt, extent.x / 2, extent.y / 2};
    const auto centre_on_focus = [&] {
        const i64 element = frame.focus.element.value_or(0);
        const i64 row = divide_down(element, static_cast<i64>(shape.columns));
        camera.x = static_cast<double>(element - row * static_cast<i64>(shape.columns)) + 0.5;
        camera.y = static_cast<double>(row) + 0.5;
    };
    double scale = camera.zoom.value_or(fit);
    if (frame.reveals_selection && (frame.finding || frame.selected.is_sought) && frame.focus.element) {
        scale = std::max<double>(fit, width_for_label(frame, shape, 3));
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
    return Grid::of(shape, origin, static_cast<float>(zoomed));
}

void offer_pixel(const Frame& frame, const Plane& plane, bool hovered) {
    const auto [x, y] = plane.cell_at(ImGui::GetMousePos());
    const ThreadMapShape& map = frame.bound().thread_map;
    if (!hovered || !plane.rect.has_pointer() || x < 0 || y < 0) return;
    if (x < plane.grid.columns && y < plane.grid.rows) {
        frame.offer({frame.buffer(plane.buffer).name, y * plane.grid.columns + x}, true);
    } else if (map.by_position && x < map.width && y < map.height) {
        const ThreadRecord record = frame.textures().threads(y * map.width + x)[0];
        frame.offer({.thread = record.label}, (record.state & thread_ran) != 0);
    }
}

/// Where the focused thread's own x and y put it; absent until it has been replayed.
std::optional<Rect> place_of_thread(const Frame& frame, const Plane& plane) {
    if (frame.detail == nullptr || !frame.focus.thread || !has_positions(frame, plane.buffer)) return std::nullopt;
    std::array<i64, 2> place{};
    for (const size_t axis : {0, 1}) {
        const std::vector<Formula>& formulas = frame.detail->history.formulas;
        const auto formula =
            std::ranges::find(formulas, frame.bound().variables[frame.bound().position[axis]].name, &Formula::name);
        const std::optional<i64> value = formula == formulas.end() ? std::nullopt : try_evaluate(formula->result, {});
        if (!value) return std::nullopt;
        place.at(axis) = *value;
    }
    return plane.cell(place[0], place[1]);
}

/// Marks what the focused thread touches. Where that is not the pixel it stands on, an arrow leads there.
void mark_thread(const Frame& frame, const Plane& plane) {
    Grid with_strays = plane.grid;
    with_strays.rows *= 2;  // Accesses past the end are marked under the image.
    mark_accesses(frame, with_strays, frame.region_of(plane.buffer));

    const std::optional<Rect> own = place_of_thread(frame, plane);
    if (!own || plane.scale() < px(render::least_close_pixel)) return;
    const std::vector<ElementAccess>& accesses = frame.detail->history.accesses;
    const auto store = std::ranges::find_if(
        accesses, [&](const ElementAccess& it) { return it.is_write && it.region == frame.region_of(plane.buffer); });
    const std::optional<Rect> target =
        store == accesses.end() ? std::nullopt : std::optional(with_strays.cell(store->element));
    if (target && own->contains(target->centre())) return;
    outline(own->inset(-px(1)), colour::text, 2.5F, 5);
    if (!target) return;
    const bool goes_left = target->centre().x < own->centre().x;
    const ImVec2 from = goes_left ? ImVec2(own->min.x, own->max.y) : own->max;
    const ImVec2 to = goes_left ? ImVec2(target->max.x, target->min.y) : target->min;
    arrow(from, to, colour::ink, 4.5F);
    arrow(from, to, colour::white, 2.5F);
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

/// The whole image in small, with the part that the view shows marked on it if `is_zoomed`.
void draw_overview(const Frame& frame, const Rect& thumb, const Plane& view, bool is_before, bool is_zoomed) {
    const float scale = thumb.width_of_each(view.grid.columns);
    const size_t buffer = is_before ? before_buffer(frame, frame.output()) : frame.output();
    paint(frame, thumb, thumb.min,
          render::ImagePaint{.common = {.buffer = buffer}, .scale = scale, .plain = true, .before = is_before});
    if (!is_zoomed) return;
    const auto to_thumb = [&](ImVec2 point) {
        const ImVec2 place = thumb.min + (point - view.grid.origin) / view.scale() * scale;
        return ImVec2(std::clamp(place.x, thumb.min.x, thumb.max.x), std::clamp(place.y, thumb.min.y, thumb.max.y));
    };
    const Rect part = Rect{to_thumb(view.rect.min), to_thumb(view.rect.max)}.inset(-px(4));
    outline(part, colour::ink, 4, 0);
    outline(part, colour::amber, 2, 0);
    transcript::add_control("zoomed part", part);
}

/// Returns whether "Before" is chosen now.
bool draw_thumbnails(const Frame& frame, Rect rect, const Plane& view, bool shows_before, bool is_zoomed) {
    bool wants_before = shows_before;
    const ImVec2 size = to_vec(view.grid.columns, view.grid.rows);
    const float scale =
        std::max(1e-3F, std::min(rect.width() / size.x, (rect.height() / 2 - px(thumbnail_margins)) / size.y));
    rect.cut_top((rect.height() - 2 * (size.y * scale + px(thumbnail_margins))) / 2);
    for (const bool before : {true, false}) {
        const bool chosen = before == shows_before;
        text(rect.cut_top(px(name_row)).left(), before ? tr("Before") : tr("After"), chosen ? body : note);
        const Rect thumb = Rect::at(rect.cut_top(size.y * scale + px(16)).min, size * scale);
        draw_overview(frame, thumb, view, before, chosen && is_zoomed);
        if (touch(before ? "before" : "after", thumb).clicked) wants_before = before;
        if (chosen) outline(thumb.inset(-px(3)), colour::accent, 2);
    }
    return wants_before;
}

Message describe_warp(const Frame& frame, size_t buffer, bool is_marked) {
    if (frame.detail == nullptr || !frame.focus.thread || frame.is_terse) return {};
    const Trace& trace = frame.trace();
    const auto columns = static_cast<i64>(frame.buffer(buffer).shape.columns);
    const std::set<i64> pixels =
        elements_touched(frame.bound(), trace, trace.steps.size(), frame.focused_warp(), frame.region_of(buffer), true);
    std::set<i64> rows;
    for (const i64 pixel : pixels) rows.insert(divide_down(pixel, columns));

    const Message footprint =
        pixels.empty() ? tr("touches nothing")
                       : tr("touches {} in {}", counted(pixels.size(), "pixel"), counted(rows.size(), "row"));
    const Message block = block_name(frame.launch(), trace.block);
    if (!is_marked) return tr("Warp {} of {} {}.", frame.focused_warp(), block, footprint);
    return tr("Outlined: {}. Filled: warp {}, which {}.", block, frame.focused_warp(), footprint);
}

class ImageView final : public ZoomingView {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override;
    [[nodiscard]] Offers offers(const Frame& /*frame*/, float /*width*/) const override {
        return Offers::cell_labels_and_memory;
    }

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

Footer ImageView::draw(const Frame& frame, Rect rect, const Gesture& gesture) {
    const size_t buffer = frame.output();
    const Shape& shape = frame.buffer(buffer).shape;
    const Rect memory = rect.cut_bottom(frame.options.shows_memory ? px(memory_strip_height) : 0);
    const bool has_thumbnails = rect.width() > px(thumbnails_above) && !frame.is_terse && !frame.asks();
    const Rect side = rect.cut_right(has_thumbnails ? rect.width() * 0.15F : 0, px(has_thumbnails ? 18 : 4));
    const Rect area{rect.min + ruler_margins(frame, shape), rect.max - px(0, 4)};

    const std::array<i64, 2> extent = extent_of(frame, buffer);
    const Plane view{area, place_image(frame, camera_, area, gesture, to_vec(extent[0], extent[1])), buffer};
    const bool is_before = (shows_before_ && has_thumbnails) || frame.asks();
    const size_t displayed = is_before ? before_buffer(frame, buffer) : buffer;
    const auto draw_plane = [&](const Plane& plane) {
        draw_pixels(frame, {plane.rect, plane.grid, displayed}, is_before);
    };
    const bool is_close = view.scale() >= px(render::least_close_pixel);
    transcript::add_control("image", view.grid.bounds());
    {
        const Clip clip(area);
        draw_plane(view);
    }
    {
        const Clip clip(area.inset(-px(4)));
        if (is_close) outline(view.grid.bounds(), colour::text, 1.5F, 4);
        if (view.scale() >= 5 || frame.finding) mark_thread(frame, view);
    }
    draw_rulers(frame, view, extent);
    offer_pixel(frame, view, gesture.hovered);
    const float stacked_channels =
        shape.channels > 1 && frame.options.cells == CellLabel::value ? px(desk_or_hall(48, 60)) : 0;
    draw_inset(frame, view, view, std::max(width_for_label(frame, shape, 3), stacked_channels), draw_plane);

    if (has_thumbnails) {
        shows_before_ = draw_thumbnails(frame, side, view, shows_before_, camera_.zoom.has_value());
    } else if (camera_.zoom) {
        const ImVec2 size = to_vec(shape.columns, shape.rows());
        const ImVec2 small = size * (px(overview_width) / std::max(size.x, size.y));
        const Rect thumb = Rect::at({area.max.x - small.x - px(8), area.min.y + px(8)}, small);
        fill(thumb.inset(-px(4)), colour::panel, 4);
        draw_overview(frame, thumb, view, is_before, true);
    }

    Footer footer{.caption = describe_warp(frame, buffer, !(is_close && frame.tint_image))};
    if (frame.options.shows_memory) footer.caption = draw_memory_strip(frame, view, memory, gesture.hovered);
    if (!frame.is_terse) footer.caption += "   " + frame.index_arithmetic();
    if (frame.result.maps.threads_idle > 0 && frame.bound().thread_map.by_position)
        footer.legend.push_back({is_close ? Look::idle : Look::solid, tr("idle threads, over the edge"),
                                 is_close ? colour::accent : dimmed(colour::text, 0.2F)});
    const bool overhangs = frame.launch().threads() > shape.count;
    if (overhangs && has_positions(frame, buffer) && frame.result.maps.threads_idle == 0 && !frame.asks() &&
        !frame.result.has_errors() && frame.result.maps.totals[buffer].rewritten == 0)
        footer.legend.push_back({is_close ? Look::dim : Look::solid, tr("working threads, over the edge"),
                                 is_close ? colour::accent : dimmed(colour::text, 0.5F)});
    return with_faults(frame, footer);
}

bool suits_image(const DocumentResult& result) {
    return is_image(main_shape(result));
}

}  // namespace

extern const ViewType image_view{.id = "image",
                                 .title = phrase("Image"),
                                 .accepts = suits_image,
                                 .sentence = pixel_sentence,
                                 .create = make_view<ImageView>,
                                 .colouring = Colouring::owners_or_plain,
                                 .zooms = true,
                                 .shows_inputs = true};

}  // namespace warplens::ui
