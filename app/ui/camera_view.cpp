// An image alone. Dragging it and the wheel move the lesson's numbers yaw, pitch and range.
#include <cmath>

#include "ui/cell_rows.h"
#include "ui/transcript.h"
#include "ui/views.h"

namespace warplens::ui {
namespace {

/// `owed` keeps what is left over from moves of less than one.
void nudge(Setup& setup, const char* name, double by, double& owed) {
    const auto number = std::ranges::find(setup.lesson->numbers, name, &LessonNumber::name);
    if (number == setup.lesson->numbers.end()) return;
    const auto whole = static_cast<i64>(owed += by);
    owed -= static_cast<double>(whole);
    i64& value = setup.numbers.at(name);
    if (whole != 0)
        value = number->highest - number->lowest == 360 ? (value + whole + 540) % 360 - 180
                                                        : std::clamp(value + whole, number->lowest, number->highest);
}

}  // namespace

Footer camera_view(Frame& frame, const Rect& rect, const Gesture& gesture, size_t buffer) {
    const Shape& shape = frame.job().buffer(buffer).shape;
    const ImVec2 size(static_cast<float>(shape.columns), static_cast<float>(shape.rows()));
    const float scale = std::max(1e-3F, std::min(rect.width() / size.x, (rect.height() - px(10)) / size.y));
    const Grid grid{rect.centre() - size * scale / 2,
                    {scale, scale},
                    static_cast<i64>(shape.columns),
                    static_cast<i64>(shape.rows())};
    const bool tint = frame.state.tint_image;
    paint(frame, grid.bounds(), grid.origin,
          render::ImagePaint{
              .common = {.buffer = buffer}, .scale = scale, .plain = !tint, .tint = tint, .smooth = !tint});
    transcript::add_control("image", grid.bounds());
    State& state = frame.state;
    double unused = 0;
    nudge(state.setup, "yaw", -gesture.drag.x / px(4), state.camera.x);
    nudge(state.setup, "pitch", gesture.drag.y / px(6), state.camera.y);
    nudge(state.setup, "range", -20 * std::log(gesture.zoom), unused);
    const auto index = grid.index_at(ImGui::GetMousePos());
    if (index && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
        frame.offer({frame.job().buffer(buffer).name, index}, gesture.hovered);
    if (frame.focus.element) mark_cell(grid, *frame.focus.element, colour::white);
    Footer footer{.caption = tr("Drag to move the camera, and use the wheel to come closer.")};
    add_fault_legend(frame, footer.legend);
    return footer;
}

}  // namespace warplens::ui
