// An image alone. Dragging it and the wheel move the numbers that the lesson's `camera` key names.
#include <cmath>

#include "ui/views/plane/plane.h"
#include "ui/views/view.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float drag_a_degree_of_yaw = 4;
constexpr float drag_a_degree_of_pitch = 6;
constexpr double range_a_zoom = 20;
constexpr float largest_blended_pixel = 8;

class CameraView final : public View {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override {
        const size_t buffer = frame.output();
        const Shape& shape = frame.buffer(buffer).shape;
        const ImVec2 size = to_vec(shape.columns, shape.rows());
        rect.min += ruler_margins(frame, shape);
        const float scale = std::max(1e-3F, std::min(rect.width() / size.x, (rect.height() - px(10)) / size.y));
        const Grid grid = Grid::of(shape, rect.centre() - size * scale / 2, scale);
        const Plane plane{grid.bounds(), grid, buffer};
        const bool tint = frame.tint_image;
        paint(frame, grid.bounds(), grid.origin,
              render::ImagePaint{.common = {.buffer = buffer},
                                 .scale = scale,
                                 .plain = !tint,
                                 .tint = tint,
                                 .smooth = !tint && scale < px(largest_blended_pixel)});
        draw_pixel_labels(frame, plane, false);
        draw_rulers(frame, plane, {grid.columns, grid.rows});
        transcript::add_control("image", grid.bounds());

        const CameraNumbers& numbers = frame.result.document.variant()->camera.value();
        nudge(frame, numbers.yaw, -gesture.drag.x / px(drag_a_degree_of_yaw));
        nudge(frame, numbers.pitch, gesture.drag.y / px(drag_a_degree_of_pitch));
        nudge(frame, numbers.range, std::trunc(-range_a_zoom * std::log(gesture.zoom)));

        const auto index = grid.index_at_pointer();
        if (index && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
            frame.offer({frame.buffer(buffer).name, index}, gesture.hovered);
        if (frame.focus.element) mark_cell(grid, *frame.focus.element, colour::white);

        return with_faults(frame, {.caption = tr("Drag to move the camera, and use the wheel to come closer.")});
    }

    [[nodiscard]] Offers offers(const Frame& /*frame*/, float /*width*/) const override { return Offers::cell_labels; }

private:
    void nudge(const Frame& frame, const std::string& number, double by) {
        double& fraction = fractions_[number];
        const auto whole = static_cast<i64>(fraction + by);
        fraction += by - static_cast<double>(whole);
        if (whole != 0) frame.actions.nudge_number(number, whole);
    }

    std::map<std::string, double> fractions_;  ///< What is left over from moves of less than one.
};

bool suits_camera(const DocumentResult& result) {
    return is_image(shape_after_run(result)) && !result.document.is_users() && result.document.variant()->camera;
}

}  // namespace

extern const ViewType camera_view{.id = "camera",
                                  .accepts = suits_camera,
                                  .sentence = pixel_sentence,
                                  .create = make_view<CameraView>,
                                  .colouring = Colouring::owners_or_plain,
                                  .zooms = true};

}  // namespace warplens::ui
