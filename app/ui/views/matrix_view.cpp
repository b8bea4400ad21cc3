// Two-dimensional buffers side by side, coloured by who touches each element.

#include <cmath>

#include "ui/views/parts/cell_rows.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr float largest_cell = 64;
constexpr float titles_height = 30;

/// The camera's zoom multiplies the size that fits, and its x and y are the shares of each matrix at the middle.
/// Only the matrix that `leads` moves it.
Grid place(Camera& camera, const Rect& rect, const Gesture& gesture, const Shape& shape, bool leads) {
    const i64 columns = shape.columns > 0 ? static_cast<i64>(shape.columns)
                                          : std::max<i64>(1, static_cast<i64>(std::ceil(std::sqrt(shape.count))));
    const i64 rows = std::max<i64>(1, static_cast<i64>(divide_up(shape.count, columns)));
    const ImVec2 cells = to_vec(columns, rows);
    const float fit = std::clamp(std::min(rect.width() / cells.x, rect.height() / cells.y), 1e-3F, px(largest_cell));
    if (leads) {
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

void mark_warp(const Frame& frame, const Grid& grid, u32 region) {
    for (const i64 element :
         elements_touched(frame.bound(), frame.trace(), frame.detail->steps, frame.focused_warp(), region, false))
        fill(grid.cell(element).inset(-0.5F), colour::text);
}

/// Close up, only the part of each row that is on screen gets its values read.
void draw_matrix(Frame& frame, const Grid& grid, const Rect& rect, size_t buffer, bool hovered, bool marks_warp) {
    const Clip clip(rect.inset(-px(3)));
    if (!grid.is_close()) {
        buffer_cells(frame, grid, buffer, hovered);
    } else {
        const ImVec2 from = (rect.min - grid.origin) / grid.pitch;
        const ImVec2 to = (rect.max - grid.origin) / grid.pitch;
        const i64 left = std::max<i64>(0, static_cast<i64>(from.x));
        const i64 columns = std::min(grid.columns, static_cast<i64>(to.x) + 1) - left;
        const i64 end_row = columns > 0 ? std::min(grid.rows, static_cast<i64>(to.y) + 1) : 0;
        for (i64 row = std::max<i64>(0, static_cast<i64>(from.y)); row < end_row; ++row) {
            const ImVec2 corner = grid.origin + grid.pitch * to_vec(left, row);
            buffer_cells(frame, {corner, grid.pitch, columns, 1, row * grid.columns + left}, buffer, hovered);
        }
    }
    if (marks_warp && frame.detail != nullptr && frame.focus.thread) mark_warp(frame, grid, frame.region_of(buffer));
    mark_accesses(frame, grid, frame.region_of(buffer));
}

class MatrixView final : public ZoomingView {
public:
    Footer draw(Frame& frame, Rect rect, const Gesture& gesture) override {
        return draw_matrices(frame, rect, gesture, camera_, false);
    }
};

bool accepts(const DocumentResult& result) {
    return main_shape(result).value_or(Shape{}).columns > 0;
}

}  // namespace

extern const ViewType matrix_view{.id = "matrix", .accepts = accepts, .create = make_view<MatrixView>, .zooms = true};

Footer draw_matrices(Frame& frame, Rect rect, const Gesture& gesture, Camera& camera, bool marks_warp) {
    const size_t main = main_buffer(frame.result).value();
    const size_t count = frame.bound().buffers.size();
    const size_t across = count > 4 ? (count + 1) / 2 : count;
    const ImVec2 size(rect.width() / static_cast<float>(across), rect.height() / (count > across ? 2 : 1));
    for (size_t buffer = 0; buffer < count; ++buffer) {
        const Region& region = frame.buffer(buffer);
        Rect pane = Rect::at(rect.min + size * to_vec(buffer % across, buffer / across), size).inset(px(10), px(4));
        pane.cut_top(px(titles_height));
        const Grid grid = place(camera, pane, gesture, region.shape, buffer == main);
        const Message title =
            region.shape.columns > 0
                ? tr("{}  {} of {}", region.name, counted(region.shape.rows(), "row"), grouped(region.shape.columns))
                : Message(region.name);
        fitted_text({pane.centre().x, std::max(pane.min.y, grid.origin.y) - px(17)}, title, mono(17), pane.width(),
                    Align::centre);
        draw_matrix(frame, grid, pane, buffer, gesture.hovered && pane.has_pointer(), marks_warp);
    }
    Footer footer{.legend = {{Look::solid, tr("written")}, {Look::dim, tr("read")}}};
    if (frame.focus.thread)
        footer.caption = tr("Outlined: what {} touches.", thread_name(frame.launch(), *frame.focus.thread));
    return with_faults(frame, footer);
}

}  // namespace warplens::ui
