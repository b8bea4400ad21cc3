// Two-dimensional buffers side by side, coloured by who touches each element.
// The requests view adds under them what each of the focused warp's accesses costs.
#include <cmath>

#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr size_t most_requests = 4;
constexpr float diagrams_height = 270;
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

/// With `MarksWarp`, what the focused warp touches is filled in.
template <bool MarksWarp>
Footer draw_matrices(Frame& frame, Rect rect, const Gesture& gesture, Camera& camera) {
    const size_t main = frame.output();
    const size_t count = frame.bound().buffers.size();
    const size_t across = count > 4 ? (count + 1) / 2 : count;
    const ImVec2 size(rect.width_of_each(across), rect.height() / (count > across ? 2 : 1));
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
        draw_matrix(frame, grid, pane, buffer, gesture.hovered && pane.has_pointer(), MarksWarp);
    }
    Footer footer{.legend = {{Look::solid, tr("written")}, {Look::dim, tr("read")}}};
    if (frame.focus.thread)
        footer.caption = tr("Outlined: what {} touches.", thread_name(frame.launch(), *frame.focus.thread));
    return with_faults(frame, footer);
}

/// The focused warp's first request of each line and kind.
std::vector<Request> first_requests(const Frame& frame) {
    if (frame.detail == nullptr) return {};
    const Trace& trace = frame.trace();
    std::vector<Request> firsts;
    for (const Request& request : requests_of(frame.bound(), trace, trace.steps.size(), frame.focused_warp())) {
        if (firsts.size() < most_requests && std::ranges::count(firsts, request.key, &Request::key) == 0)
            firsts.push_back(request);
    }
    return firsts;
}

Footer draw_requests(Frame& frame, Rect rect, const Gesture& gesture, Camera& camera) {
    const Rect below = rect.cut_bottom(std::min(px(diagrams_height), rect.height() * 0.62F));
    Footer footer = draw_matrices<true>(frame, rect, gesture, camera);

    const std::vector<Request> requests = first_requests(frame);
    const size_t across = requests.size() > 2 ? 2 : 1;
    const ImVec2 size(below.width_of_each(across), below.height() / 2);
    for (size_t index = 0; index < requests.size() && requests[index].step < frame.detail->steps; ++index) {
        const ImVec2 place = to_vec(index % across, index / across);
        draw_request(frame, requests[index], Rect::at(below.min + size * place, size).inset(px(10), px(2)));
    }
    if (frame.focus.thread)
        footer.caption = tr("Marked: what warp {} of {} touches.", frame.focused_warp(),
                            block_name(frame.launch(), frame.launch().block_of(*frame.focus.thread)));
    return footer;
}

bool is_matrix(const DocumentResult& result) {
    return main_shape(result).columns > 0;
}

bool ran_on_matrix(const DocumentResult& result) {
    return has_output(result) && is_matrix(result);
}

}  // namespace

extern const ViewType matrix_view{
    .id = "matrix", .accepts = is_matrix, .create = make_view<CameraOnlyView<draw_matrices<false>>>, .zooms = true};

extern const ViewType requests_view{
    .id = "requests", .accepts = ran_on_matrix, .create = make_view<CameraOnlyView<draw_requests>>, .zooms = true};

}  // namespace warplens::ui
