// Two-dimensional buffers side by side, coloured by who touches each element.
#include <cmath>

#include "ui/views/parts/tie_marks.h"
#include "ui/views/plane/plane.h"

namespace warplens::ui {
namespace {

constexpr float largest_cell = 64;
constexpr float titles_height = 26;

/// The camera's zoom multiplies the size that fits, and its x and y are the shares of each matrix at the middle.
/// Only the matrix that `leads` moves it.
Grid place_matrix(const Frame& frame, Camera& camera, const Rect& rect, const Gesture& gesture, const Shape& shape,
                  bool leads) {
    const i64 columns = shape.columns > 0 ? static_cast<i64>(shape.columns)
                                          : std::max<i64>(1, static_cast<i64>(std::ceil(std::sqrt(shape.count))));
    const i64 rows = std::max<i64>(1, static_cast<i64>(divide_up(shape.count, columns)));
    const ImVec2 cells = to_vec(columns, rows);
    const float fit = std::clamp(std::min(rect.width() / cells.x, rect.height() / cells.y), 1e-3F, px(largest_cell));
    if (leads) {
        const bool seeks = frame.reveals_selection && (frame.finding || frame.selected.is_sought);
        const bool closes_in = gesture.zoom > 1 && !gesture.hovered;
        if ((seeks || closes_in) && frame.focus.element) {
            const ImVec2 middle =
                (to_vec(*frame.focus.element % columns, *frame.focus.element / columns) + ImVec2(0.5F, 0.5F)) / cells;
            camera = {seeks ? std::optional<double>(px(largest_cell) / fit) : camera.zoom, middle.x, middle.y};
        }
        const double zoom = std::clamp<double>(camera.zoom.value_or(1) * gesture.zoom, 1, px(largest_cell) / fit);
        const ImVec2 moved = gesture.drag / (cells * (fit * static_cast<float>(zoom)));
        camera = {zoom > 1 ? std::optional(zoom) : std::nullopt, std::clamp(camera.x - moved.x, 0.0, 1.0),
                  std::clamp(camera.y - moved.y, 0.0, 1.0)};
    }
    const float pitch = std::min(fit * static_cast<float>(camera.zoom.value_or(1)), px(largest_cell));
    ImVec2 origin;
    for (const int axis : {0, 1}) {
        const float spare = rect.size()[axis] - cells[axis] * pitch;
        const float wanted =
            rect.size()[axis] / 2 - static_cast<float>(axis == 0 ? camera.x : camera.y) * cells[axis] * pitch;
        origin[axis] = std::round(rect.min[axis] + (spare >= 0 ? spare / 2 : std::clamp(wanted, spare, 0.0F)));
    }
    return {origin, {pitch, pitch}, columns, rows};
}

/// Close up, only the part of each row that is on screen gets its values read.
void draw_matrix(const Frame& frame, const Plane& plane, bool hovered) {
    const auto& [rect, grid, buffer] = plane;
    const CellStyle style{.label = frame.buffer(buffer).shape.columns > 0 ? frame.options.cells : CellLabel::value};
    const Clip clip(rect.inset(-px(2)));
    if (!grid.is_close()) {
        buffer_cells(frame, grid, buffer, hovered);
    } else {
        const auto [left, right] = plane.visible(0, grid.columns);
        const auto [top, bottom] = plane.visible(1, grid.rows);
        for (i64 row = top; row < bottom && left < right; ++row)
            buffer_cells(frame, {plane.cell(left, row).min, grid.pitch, right - left, 1, row * grid.columns + left},
                         buffer, hovered, style);
    }
    mark_accesses(frame, grid, frame.region_of(buffer));
}

/// A pane for each buffer, so many across as gives the main one the largest cells.
std::vector<Rect> panes_in(const Frame& frame, const Rect& rect) {
    const size_t count = frame.bound().buffers.size();
    const Shape& shape = frame.buffer(frame.output()).shape;
    const auto size_with = [&](size_t across) { return rect.size() / to_vec(across, divide_up(count, across)); };
    const auto cell_with = [&](size_t across) {
        const ImVec2 cell = (size_with(across) - ruler_margins(frame, shape) - px(12, titles_height)) /
                            to_vec(shape.columns, shape.rows());
        return std::min({cell.x, cell.y, px(largest_cell)});
    };
    size_t across = count;
    for (size_t fewer = count; fewer > 0; --fewer) {
        if (cell_with(fewer) > cell_with(across) * 1.1F) across = fewer;
    }
    std::vector<Rect> panes;
    panes.reserve(count);
    for (size_t buffer = 0; buffer < count; ++buffer)
        panes.push_back(Rect::at(rect.min + size_with(across) * to_vec(buffer % across, buffer / across),
                                 size_with(across) - px(12, 4)));
    return panes;
}

Footer draw_matrices(const Frame& frame, Rect rect, const Gesture& gesture, Camera& camera) {
    const size_t main = frame.output();
    const Rect memory = rect.cut_bottom(frame.options.shows_memory ? px(memory_strip_height) : 0);
    const std::vector<Rect> panes = panes_in(frame, rect);
    Message about_memory;
    std::vector<Plane> planes;
    for (size_t buffer = 0; buffer < panes.size(); ++buffer) {
        const Region& region = frame.buffer(buffer);
        const bool is_plane = region.shape.columns > 0;
        const ImVec2 margins = is_plane ? ruler_margins(frame, region.shape) : ImVec2();
        const Rect area{panes[buffer].min + margins + px(0, titles_height), panes[buffer].max};
        const Plane plane{area, place_matrix(frame, camera, area, gesture, region.shape, buffer == main), buffer};

        Message title = is_plane ? tr("{}  {} of {}", region.name, counted(region.shape.rows(), "row"),
                                      grouped(region.shape.columns))
                                 : Message(region.name);
        if (frame.colour_by == ColourBy::reads && !shows_writers(frame, buffer)) title = tr("reads of {}", region.name);
        const float title_y = std::max(area.min.y, plane.grid.origin.y) - margins.y - px(titles_height / 2);
        fitted_text({panes[buffer].centre().x + margins.x / 4, title_y}, title, mono(17),
                    panes[buffer].width() - margins.x / 2, Align::centre);
        planes.push_back(plane);
        draw_matrix(frame, plane, gesture.hovered && area.has_pointer());
        if (is_plane) draw_rulers(frame, plane, {plane.grid.columns, plane.grid.rows});
        if (buffer == main && frame.options.shows_memory)
            about_memory = draw_memory_strip(frame, plane, memory, gesture.hovered);
    }
    if (!planes[main].grid.is_close()) {
        // It covers an input, where there is one of the same shape, and leaves the output in view.
        const Shape& shape = frame.buffer(main).shape;
        const size_t host = main > 0 && frame.buffer(main - 1).shape == shape ? main - 1 : main;
        const size_t letters = widest_value(frame, main, frame.chosen.element.value_or(0), 3);
        draw_inset(frame, planes[main], planes[host], width_for_label(frame, shape, letters),
                   [&](const Plane& inset) { draw_matrix(frame, inset, false); });
    }
    Footer footer{.legend = {{Look::solid, tr("written")}, {Look::dim, tr("read")}}};
    if (frame.focus.thread && !frame.is_terse) {
        const Message marks = frame.ties != nullptr
                                  ? describe_ties(frame)
                                  : tr("Outlined: what {} touches.", thread_name(frame.launch(), *frame.focus.thread));
        footer.caption = (about_memory.empty() ? marks : about_memory) + "   " + frame.index_arithmetic();
    }
    if (frame.ties != nullptr && frame.is_terse) footer.caption = describe_ties(frame);
    if (is_too_fine(frame, planes[main].grid)) footer.caption += "   " + tr("Zoom in to tell the owners apart.");
    return with_faults(frame, footer);
}

bool is_matrix(const DocumentResult& result) {
    return main_shape(result).columns > 0;
}

}  // namespace

extern const ViewType matrix_view{.id = "matrix",
                                  .title = phrase("Matrices"),
                                  .accepts = is_matrix,
                                  .create = make_view<CameraOnlyView<draw_matrices, Offers::cell_labels_and_memory>>,
                                  .zooms = true,
                                  .shows_inputs = true,
                                  .colours_elements = true};

}  // namespace warplens::ui
