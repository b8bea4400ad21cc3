#include <bit>

#include "ui/views/plane/plane.h"

namespace warplens::ui {
namespace {

constexpr float ruler_row = 21;
constexpr float name_column = 17;
constexpr float sample_spacing = 4;

Style number_style(ImU32 ink = colour::muted) {
    return value_style(14, ink);
}

float column_for(u64 highest) {
    return text_size(std::to_string(highest), number_style()).x + px(10);
}

/// Where a label stands along an axis, with `across` as its other coordinate.
ImVec2 along(size_t axis, float position, float across) {
    return axis == 0 ? ImVec2(position, across) : ImVec2(across, position);
}

/// The room that a label needs along an axis.
float room_for(size_t axis, i64 number) {
    return axis == 0 ? column_for(number) : text_size("0", number_style()).y;
}

/// 1, 2 or 5 times a power of ten, so that labels are at least `room` apart.
i64 step_for(float room, float scale) {
    for (i64 power = 1;; power *= 10) {
        for (const i64 factor : {1, 2, 5}) {
            if (static_cast<float>(factor * power) * scale >= room) return factor * power;
        }
    }
}

void draw_coordinates(const Frame& frame, const Plane& plane, size_t axis, i64 count, float across) {
    const auto [first, end] = plane.visible(axis, count);
    const float room = room_for(axis, std::max<i64>(end - 1, 0));
    const i64 step = step_for(plane.scale() >= room ? 1 : room * 1.6F, plane.scale());
    std::optional<i64> focused;
    if (frame.focus.region == frame.region_of(plane.buffer) && frame.focus.element >= plane.grid.first) {
        const i64 place = *frame.focus.element - plane.grid.first;
        focused = axis == 0 ? place % plane.grid.columns : place / plane.grid.columns;
    }

    for (i64 index = static_cast<i64>(align_up(first, step)); index < end; index += step) {
        const float middle = plane.cell(index, index).centre()[axis];
        const float half = axis == 0 ? column_for(index) / 2 - px(8) : 0;
        if (middle < plane.rect.min[axis] + std::max(half - px(6), -1.0F) || middle + half > plane.rect.max[axis])
            continue;
        // The first y moves down a little, out of the corner's way.
        const float position =
            axis == 0 ? middle : std::max(middle, std::max(plane.rect.min.y, plane.grid.origin.y) + room / 3);
        text(along(axis, position, across), std::to_string(index),
             number_style(index == focused ? colour::text : colour::muted), axis == 0 ? Align::centre : Align::right);
    }
}

bool is_by_position(const Frame& frame, const Plane& plane) {
    return plane.grid.first == 0 && has_positions(frame, plane.buffer);
}

/// An element that is read several times keeps only its highest-numbered reader.
bool hides_readers(const Frame& frame, const Plane& plane) {
    return !is_by_position(frame, plane) && !shows_writers(frame, plane.buffer) &&
           frame.result.maps.totals[plane.buffer].reads > frame.buffer(plane.buffer).shape.count;
}

/// The threads at `count` cells, `step` apart along an axis from the cell `start`.
std::vector<std::optional<ThreadId>> owners_along(const Frame& frame, const Plane& plane, size_t axis,
                                                  std::array<i64, 2> start, u64 count, i64 step) {
    render::MapTextures& maps = frame.textures();
    const bool by_position = is_by_position(frame, plane);
    const i64 width = by_position ? frame.bound().thread_map.width : plane.grid.columns;
    const i64 first = plane.grid.first + start[1] * width + start[0];
    const u64 stride = step * (axis == 0 ? 1 : width);

    std::vector<std::optional<ThreadId>> owners;
    if (by_position) {
        for (const ThreadRecord& record : maps.threads(first, count, stride))
            owners.push_back((record.state & thread_ran) != 0 ? std::optional(record.label) : std::nullopt);
    } else if (shows_writers(frame, plane.buffer)) {
        const size_t map = map_index(plane.buffer, MapKind::writes);
        std::ranges::transform(maps.records<WriteRecord>(map, first + margin_before, count, stride),
                               std::back_inserter(owners), writer_of);
    } else {
        const size_t map = map_index(plane.buffer, MapKind::reads);
        std::ranges::transform(maps.records<ReadRecord>(map, first + margin_before, count, stride),
                               std::back_inserter(owners), reader_of);
    }
    return owners;
}

/// The part of an edge that one block has.
struct BlockSpan {
    Dim3 block;
    float from = 0;
    float to = 0;
};

std::vector<BlockSpan> blocks_along(const Frame& frame, const Plane& plane, size_t axis, std::array<i64, 2> cells) {
    const auto [first, end] = plane.visible(axis, cells[axis]);
    const i64 step = std::max<i64>(1, std::lround(px(sample_spacing) / plane.scale()));
    const std::array start{plane.visible(0, cells[0]).first, plane.visible(1, cells[1]).first};
    const auto owners = owners_along(frame, plane, axis, start, end > first ? divide_up(end - first, step) : 0, step);
    const auto edge = [&](size_t sample) {
        const i64 cell = std::min(first + static_cast<i64>(sample) * step, end);
        return std::clamp(plane.cell(cell, cell).min[axis], plane.rect.min[axis], plane.rect.max[axis]);
    };

    std::vector<BlockSpan> spans;
    for (size_t sample = 0; sample < owners.size(); ++sample) {
        if (!owners[sample]) continue;
        const Dim3 block = frame.launch().grid.at(frame.launch().block_of(*owners[sample]));
        if (spans.empty() || spans.back().block != block) spans.push_back({block, edge(sample)});
        spans.back().to = edge(sample + 1);
    }
    return spans;
}

/// Returns the name of the index that it shows; empty where no block touches that edge, or where blocks share it.
std::string draw_block_ruler(const Frame& frame, const Plane& plane, size_t axis, std::array<i64, 2> cells,
                             float across, float bracket) {
    const std::vector<BlockSpan> spans = blocks_along(frame, plane, axis, cells);
    if (spans.empty()) return "";
    size_t changing = frame.launch().grid.rank() == 1 && frame.launch().block.rank() == 1 ? 0 : axis;
    if (spans.size() > 1) changing = spans[0].block.x != spans[1].block.x ? 0 : 1;
    // A row of blocks reads the same rows of a matrix, and all blocks read a filter. Naming the last reader would
    // mislead, unless the blocks take the edge in turn.
    const auto is_out_of_turn = [&](const BlockSpan& one, const BlockSpan& next) {
        return next.block[changing] <= one.block[changing];
    };
    const bool is_shared = spans.size() == 1 ? frame.launch().grid[changing] > 1
                                             : std::ranges::adjacent_find(spans, is_out_of_turn) != spans.end();
    if (is_shared && hides_readers(frame, plane)) return "";

    const float room = room_for(axis, spans.back().block[changing]);
    const float blocks = std::fabs(static_cast<float>(spans.back().block[changing]) -
                                   static_cast<float>(spans.front().block[changing])) +
                         1;
    const float spacing = (spans.back().to - spans.front().from) / blocks;
    const u32 every = std::bit_ceil(static_cast<u32>(std::ceil(room / std::max(spacing, 1e-3F))));
    float free_from = -FLT_MAX;
    std::optional<u32> last_group;
    for (const BlockSpan& span : spans) {
        if (span.to - span.from > px(7))
            line(along(axis, span.from + px(2), bracket), along(axis, span.to - px(2), bracket), colour::faint);
        const float middle = (span.from + span.to) / 2;
        const u32 group = span.block[changing] / every;
        if (group == last_group || middle < free_from || middle + room / 2 > plane.rect.max[axis] + px(12)) continue;
        last_group = group;
        free_from = middle + room * 0.85F;
        // Where sampling skips blocks, the round number that it has just passed stands here.
        const bool was_skipped = static_cast<float>(span.block[changing] % every) * spacing <= px(sample_spacing + 1) &&
                                 spacing < px(sample_spacing);
        text(along(axis, middle, across), std::to_string(was_skipped ? group * every : span.block[changing]),
             number_style(colour::text), axis == 0 ? Align::centre : Align::right);
    }
    return changing == 0 ? "blockIdx.x" : "blockIdx.y";
}

/// The widths of the columns for blockIdx and for y.
std::pair<float, float> left_columns(const Frame& frame, const Shape& shape) {
    const Dim3 grid = frame.launch().grid;
    const u64 blocks = frame.bound().refusal ? 1 : std::max(grid.x, grid.y);
    return {std::max(column_for(blocks - 1), px(30)), std::max(column_for(shape.rows() + 9), px(40))};
}

}  // namespace

ImVec2 ruler_margins(const Frame& frame, const Shape& shape) {
    const auto [blocks, rows] = left_columns(frame, shape);
    return {px(name_column) + blocks + rows, px(2 * ruler_row + 4)};
}

void draw_rulers(const Frame& frame, const Plane& plane, std::array<i64, 2> cells) {
    const ImVec2 corner(std::max(plane.rect.min.x, plane.grid.origin.x),
                        std::max(plane.rect.min.y, plane.grid.origin.y));
    const auto [blocks_width, rows_width] = left_columns(frame, frame.buffer(plane.buffer).shape);
    const Style name_style = mono(13, colour::muted);
    const float coordinates_y = corner.y - px(ruler_row / 2 + 2);
    draw_coordinates(frame, plane, 0, cells[0], coordinates_y);
    draw_coordinates(frame, plane, 1, cells[1], corner.x - px(6));
    text({corner.x - px(9), coordinates_y - px(1)}, "y↓ x→", name_style, Align::right);
    if (frame.bound().refusal) return;

    const float blocks_y = coordinates_y - px(ruler_row + 2);
    const std::string top_name = draw_block_ruler(frame, plane, 0, cells, blocks_y, blocks_y + px(ruler_row / 2 + 1));
    text({corner.x - px(9), blocks_y}, top_name, name_style, Align::right);

    const float bracket_x = corner.x - rows_width;
    const std::string left_name = draw_block_ruler(frame, plane, 1, cells, bracket_x - px(5), bracket_x);
    const float bottom = std::min(plane.rect.max.y, plane.cell(0, cells[1]).min.y);
    const float middle = std::max((corner.y + bottom) / 2, corner.y + text_size(left_name, name_style).x / 2);
    if (!left_name.empty())
        upward_text({bracket_x - blocks_width - px(name_column / 2 - 2), middle}, left_name, name_style);
}

}  // namespace warplens::ui
