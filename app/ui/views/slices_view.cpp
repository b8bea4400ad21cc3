// A volume as a cube, as all its slices side by side, and with the focused slice close up.
#include <cmath>

#include "ui/views/plane/plane.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

constexpr float cube_margins = 40;
constexpr float largest_voxel = 72;

ImU32 shaded(ImU32 ink, float share) {
    const ImVec4 parts = ImGui::ColorConvertU32ToFloat4(ink);
    return ImGui::ColorConvertFloat4ToU32({parts.x * share, parts.y * share, parts.z * share, 1});
}

/// x runs to the right, y down, and z away from the viewer.
void draw_cube(const Frame& frame, const Rect& rect, size_t buffer, const std::array<i64, 3>& size, i64 cut) {
    const auto [width, height, depth] = size;
    const ImVec2 away(0.55F, -0.42F);
    const ImVec2 extent = to_vec(width, height) + ImVec2(away.x, -away.y) * static_cast<float>(depth);
    const float unit =
        std::min((rect.width() - px(cube_margins)) / extent.x, (rect.height() - px(cube_margins)) / extent.y);
    const ImVec2 corner = rect.centre() - extent * unit / 2 - ImVec2(0, away.y * static_cast<float>(depth) * unit);
    const auto at = [&](i64 x, i64 y, i64 z) { return corner + (to_vec(x, y) + away * static_cast<float>(z)) * unit; };
    const auto records = frame.textures().writes(buffer, 0, width * height * depth);
    const auto face = [&](i64 x, i64 y, i64 z, const std::array<ImVec2, 4>& corners, float light) {
        const std::optional<ThreadId> writer = writer_of(records[(z * height + y) * width + x]);
        const ImU32 missing = !writer && frame.has_holes(buffer) ? dimmed(colour::fault, 0.35F) : colour::empty;
        const ImU32 ink = shaded(frame.has_run(writer) ? frame.thread_colour(*writer) : missing, light);
        draw_list().AddQuadFilled(corners[0], corners[1], corners[2], corners[3], ink);
        draw_list().AddQuad(corners[0], corners[1], corners[2], corners[3], shaded(ink, 0.8F));
    };
    for (i64 z = 0; z < depth; ++z) {
        for (i64 x = 0; x < width; ++x)
            face(x, 0, z, {at(x, 0, z + 1), at(x + 1, 0, z + 1), at(x + 1, 0, z), at(x, 0, z)}, 0.85F);
        for (i64 y = 0; y < height; ++y)
            face(width - 1, y, z, {at(width, y, z), at(width, y, z + 1), at(width, y + 1, z + 1), at(width, y + 1, z)},
                 0.65F);
    }
    for (i64 index = 0; index < width * height; ++index) {
        const i64 x = index % width;
        const i64 y = index / width;
        face(x, y, 0, {at(x, y, 0), at(x + 1, y, 0), at(x + 1, y + 1, 0), at(x, y + 1, 0)}, 1);
    }
    const ImVec2 middle = away * unit / 2;
    line(at(0, 0, cut) + middle, at(width, 0, cut) + middle, colour::white, 3);
    line(at(width, 0, cut) + middle, at(width, height, cut) + middle, colour::white, 3);
    const Style style = mono(17, colour::muted);
    text((at(0, height, 0) + at(width, height, 0)) / 2 + px(0, 14), "x", style, Align::centre);
    text((at(0, 0, 0) + at(0, height, 0)) / 2 - px(12, 0), "y", style, Align::centre);
    text((at(width, height, 0) + at(width, height, depth)) / 2 + px(12, 12), "z", style, Align::centre);
}

/// What the lesson's `depth` key comes to; 0 without one.
i64 depth_of(const DocumentResult& result) {
    if (result.document.is_users()) return 0;
    return try_evaluate(result.document.variant()->depth, with_launch(result.document.numbers, result.bound().launch()))
        .value_or(0);
}

/// How far the grid's threads reach along x, y and z, where those beyond the volume are the launch's idle threads, or
/// are yet to run. Otherwise the volume's own size.
std::array<i64, 3> reach_of(const Frame& frame, const std::array<i64, 3>& size) {
    constexpr i64 furthest = 128;
    std::array<i64, 3> reach{};
    for (size_t axis = 0; axis < reach.size(); ++axis) {
        reach.at(axis) = i64{frame.launch().grid[axis]} * frame.launch().block[axis];
        if (reach.at(axis) < size.at(axis) || reach.at(axis) > furthest) return size;
    }
    const u64 beyond = frame.launch().threads() - frame.buffer(frame.output()).shape.count;
    return frame.asks() || (frame.is_launched() && frame.result.maps.threads_idle == beyond) ? reach : size;
}

/// The threads of one slice that lie beyond the volume, whose cells are `grid`.
void draw_overhang(const Frame& frame, const Grid& grid, const std::array<i64, 3>& reach, bool is_behind) {
    const Grid all{grid.origin, grid.pitch, reach[0], reach[1]};
    if (frame.asks()) return dashed_outline(all.bounds(), colour::faint);
    const ImVec2 inner = is_behind ? grid.origin : grid.bounds().max;
    if (!all.is_close()) {
        fill({{inner.x, all.origin.y}, all.bounds().max}, colour::faint);
        fill({{all.origin.x, inner.y}, all.bounds().max}, colour::faint);
        return;
    }
    for (i64 cell = 0; cell < all.count(); ++cell) {
        if (is_behind || cell % all.columns >= grid.columns || cell / all.columns >= grid.rows)
            draw_cell(all.cell(cell), Look::solid, colour::faint);
    }
}

void draw_all_slices(const Frame& frame, const Rect& rect, const std::array<i64, 3>& size, i64 cut, bool hovered) {
    const std::array<i64, 3> reach = reach_of(frame, size);
    const auto [width, height, depth] = reach;
    const size_t buffer = frame.output();
    constexpr i64 most_named = 24;
    const bool has_names = depth <= most_named;
    // The slices stand so many across as gives the largest cells.
    i64 across = 1;
    float pitch = 0;
    const auto pane_for = [&](i64 columns) { return rect.size() / to_vec(columns, divide_up(depth, columns)); };
    for (i64 columns = 1; columns <= depth; ++columns) {
        // They stay too small for values, which the slice beside them shows.
        const ImVec2 room = pane_for(columns) - px(6, has_names ? 22 : 5);
        const float fit = std::min(
            {room.x / static_cast<float>(width), room.y / static_cast<float>(height), least_pitch_for_text - 1});
        if (fit < pitch) continue;
        pitch = fit;
        across = columns;
    }
    for (i64 z = 0; z < depth && pitch > 0; ++z) {
        const ImVec2 corner = rect.min + pane_for(across) * to_vec(z % across, z / across) + px(3, has_names ? 20 : 3);
        const Grid grid{
            {std::round(corner.x), std::round(corner.y)}, {pitch, pitch}, size[0], size[1], z * size[0] * size[1]};
        const Style style = mono(15, z == cut ? colour::text : colour::muted);
        const bool has_room = text_size(fmt::format("z = {}", depth), style).x + px(8) <= pane_for(across).x;
        if (has_names)
            fitted_text(grid.origin - px(0, 10), fmt::format("{}{}", has_room ? "z = " : "", z), style,
                        pane_for(across).x - px(4));
        if (reach != size) draw_overhang(frame, grid, reach, z >= size[2]);
        if (z < size[2]) buffer_cells(frame, grid, buffer, hovered);
        if (z == cut) outline(grid.bounds().inset(-px(1)), colour::text, 1.5F, 2);
    }
}

void draw_slice(const Frame& frame, Rect rect, const std::array<i64, 3>& size, i64 z, bool hovered) {
    const auto [width, height, depth] = size;
    const size_t buffer = frame.output();
    const ImVec2 margins = ruler_margins(frame, frame.buffer(buffer).shape);
    text(rect.cut_top(px(name_row)).left() + ImVec2(margins.x, 0), fmt::format("z = {}", z), value_style(17));
    rect = {rect.min + margins, rect.max - px(4, 6)};
    const std::array<i64, 3> reach = reach_of(frame, size);
    const float pitch = std::min({rect.width_of_each(reach[0]), rect.height_of_each(reach[1]), px(largest_voxel)});
    const Grid grid{
        {std::round(rect.min.x), std::round(rect.min.y)}, {pitch, pitch}, width, height, z * width * height};
    buffer_cells(frame, grid, buffer, hovered, {.label = frame.options.cells, .slice_rows = height});
    if (reach != size) draw_overhang(frame, grid, reach, false);
    mark_accesses(frame, grid, frame.region_of(buffer));
    draw_rulers(frame, {grid.bounds(), grid, buffer}, {width, height});
}

Footer draw_slices(const Frame& frame, Rect rect, const Gesture& gesture) {
    const i64 depth = depth_of(frame.result);
    const Shape& shape = frame.buffer(frame.output()).shape;
    const std::array size{static_cast<i64>(shape.columns), static_cast<i64>(shape.rows()) / depth, depth};
    const i64 element = std::clamp<i64>(frame.focus.element.value_or(0), 0, static_cast<i64>(shape.count) - 1);
    const i64 cut = element / (size[0] * size[1]);
    const Rect slices = rect.cut_bottom(rect.height() * 0.4F, px(4));
    draw_cube(frame, rect.cut_left(rect.width() * 0.36F, px(6)), frame.output(), size, cut);
    draw_all_slices(frame, slices, size, cut, gesture.hovered);
    draw_slice(frame, rect, size, cut, gesture.hovered);
    Footer footer{.legend = {{Look::solid, tr("written")}}, .caption = frame.index_arithmetic()};
    if (reach_of(frame, size) != size) footer.legend.push_back({Look::solid, tr("idle threads"), colour::faint});
    return with_faults(frame, footer);
}

bool suits_slices(const DocumentResult& result) {
    constexpr u64 most_elements = 1U << 18;
    const Shape shape = main_shape(result);
    const i64 depth = depth_of(result);
    return depth > 0 && shape.columns > 0 && shape.count > 0 && shape.count <= most_elements &&
           shape.rows() % depth == 0;
}

}  // namespace

extern const ViewType slices_view{.id = "slices",
                                  .accepts = suits_slices,
                                  .create = make_view<StatelessView<draw_slices, Offers::cell_labels>>,
                                  .shows_inputs = true};

}  // namespace warplens::ui
