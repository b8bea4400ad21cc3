#include "ui/views/plane/plane.h"

// After theme.h, which configures ImGui.
#include <imgui_internal.h>
#include "core/finding.h"

namespace warplens::ui {
namespace {

constexpr float title_row = 23;
constexpr float margin = 6;

struct Target {
    i64 element = 0;
    Message title;
    bool is_fault = false;
};

std::optional<Target> target_of(const Frame& frame, size_t buffer) {
    const u32 region = frame.region_of(buffer);
    const Shape& shape = frame.buffer(buffer).shape;
    const auto is_inside = [&](std::optional<i64> element) {
        return element && static_cast<u64>(*element) < shape.count;
    };
    const auto at = [&](i64 element) {
        return fmt::format("({}, {})", element % static_cast<i64>(shape.columns),
                           element / static_cast<i64>(shape.columns));
    };
    const auto fault = [&](FindingKind kind, i64 element) {
        return Target{element, title_of(kind) + " " + at(element), true};
    };

    const bool has_chosen = frame.chosen.region == region && is_inside(frame.chosen.element);
    if (has_chosen) {
        const i64 element = *frame.chosen.element;
        if (frame.finding && frame.finding->element == element) return fault(frame.finding->kind, element);
        if (frame.race_on_chosen() != nullptr) return fault(FindingKind::race, element);
        if (frame.is_wrong(buffer, element)) return fault(FindingKind::wrong_result, element);
        if (frame.has_holes(buffer) && frame.textures().writes(buffer, element)[0].count == 0)
            return fault(FindingKind::unwritten_output, element);
    }
    for (const Finding& finding : frame.result.report.findings) {
        if (finding.region == region && is_inside(finding.element)) return fault(finding.kind, *finding.element);
    }
    return has_chosen ? std::optional(Target{*frame.chosen.element, at(*frame.chosen.element)}) : std::nullopt;
}

}  // namespace

void draw_inset(const Frame& frame, const Plane& plane, const Plane& host, float cell_size,
                const std::function<void(const Plane&)>& draw) {
    if (plane.scale() >= px(render::least_close_pixel) || !frame.is_launched()) return;
    const std::optional<Target> target = target_of(frame, plane.buffer);
    if (!target) return;
    const ImVec2 spot = plane.grid.cell(target->element).centre();
    const Rect bounds = host.grid.bounds();
    const Rect seen = Rect{ImMax(host.rect.min, bounds.min), ImMin(host.rect.max, bounds.max)}.inset(px(margin));
    // Over a small plane it may hang out to the right and below, but never over the rulers.
    const Rect room = seen.width() > px(400) && seen.height() > px(240) ? seen : Rect{seen.min, host.rect.max};
    if (!target->is_fault && !plane.rect.contains(spot)) return;

    // It takes the corner that is farthest from what it shows.
    const i64 columns = cell_size * 5 < room.width() * 0.42F ? 5 : 3;
    const ImVec2 cells = to_vec(columns, 3) * std::ceil(cell_size);
    const ImVec2 size = cells + px(2 * margin, margin + title_row);
    if (size.x > room.width() * 0.85F || size.y > room.height() * 0.85F) return;
    const Rect box = Rect::at({spot.x < room.centre().x ? room.max.x - size.x : room.min.x,
                               spot.y < room.centre().y ? room.max.y - size.y : room.min.y},
                              size);

    const ImU32 ink = target->is_fault ? colour::fault : colour::text;
    if (plane.rect.contains(spot)) {
        const ImVec2 corner = ImClamp(spot, box.min, box.max);
        const ImVec2 way = (corner - spot) / std::max(std::hypot(corner.x - spot.x, corner.y - spot.y), 1.0F);
        // A dark line under a bright one shows on any picture.
        for (const auto& [shade, thickness] :
             {std::pair{colour::ink, 4.0F}, {target->is_fault ? ink : colour::white, 2.0F}}) {
            line(spot + way * px(10), corner, shade, thickness - 0.5F);
            draw_list().AddCircle(spot, px(10), shade, 0, px(thickness));
        }
    }
    fill(box, colour::panel, 6);
    outline(box, ink, 1.5F, 6);
    text_in(Rect(box).cut_top(px(title_row)).inset(px(margin + 2), 0),
            (host.buffer == plane.buffer ? "" : frame.buffer(plane.buffer).name + " ") + target->title, {15, ink});
    if (touch("inset", box).clicked) frame.actions.select({frame.buffer(plane.buffer).name, target->element});

    // The cells around the target, kept inside the buffer.
    const auto first = [](i64 middle, i64 shown, i64 count) {
        return std::max<i64>(0, std::min(middle - shown / 2, count - shown));
    };
    const i64 left = first(target->element % plane.grid.columns, columns, plane.grid.columns);
    const i64 top = first(target->element / plane.grid.columns, 3, plane.grid.rows);
    const Rect window = Rect::at(ImFloor(box.min + px(margin, title_row)), cells);
    const Grid grid = Grid::of(frame.buffer(plane.buffer).shape, window.min - to_vec(left, top) * std::ceil(cell_size),
                               std::ceil(cell_size));
    {
        const Clip clip(window);
        draw({window, grid, plane.buffer});
    }
    mark_cell(grid, target->element, ink);
}

}  // namespace warplens::ui
