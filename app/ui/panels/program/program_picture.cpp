// One of a program's arrays: bytes with rows as a picture, and all else coloured by value.

#include "program/values/array_history.h"
#include "render/picture_texture.h"
#include "ui/panels/panels.h"
#include "ui/views/parts/cell_rows.h"
#include "ui/views/plane/plane.h"
#include "ui/views/view.h"

namespace warplens::ui {
namespace {

/// A flat array is folded into rows: of a few numbers if it is short, and else about as a square.
u64 columns_of(const Shape& shape) {
    if (shape.columns > 0) return shape.columns;
    return std::min(shape.count, std::max<u64>(8, std::bit_ceil(static_cast<u64>(std::sqrt(shape.count)))));
}

ImU32 colour_at(const Allocation& array, const render::Marks& marks, u64 element) {
    const Shape& shape = array.shape;
    if (element >= shape.count) return 0;
    if (!array.is_set(element * shape.element_bytes(), 1)) return colour::empty;
    if (is_image(shape)) return pixel_colour(shape, array.contents->data() + element * shape.channels);
    const render::Mark mark = marks.at(static_cast<i64>(element));
    if (mark == render::Mark::nan) return rgb(palette::not_a_number);
    return rgb(mark == render::Mark::infinity ? palette::infinity
                                              : palette::of_value(marks.share_at(static_cast<i64>(element))));
}

void prepare(ArrayPicture& picture, const Allocation& array) {
    constexpr u64 longest_side = 1024;
    const Shape& shape = array.shape;
    picture.contents = array.contents;
    picture.marks = std::make_shared<render::Marks>(shape, array.contents->as<u8>(), !is_image(shape), shape.count);
    picture.non_finite = non_finite_in(shape.type, array.contents->as<u8>());
    const u64 columns = columns_of(shape);
    const u64 rows = divide_up(shape.count, columns);
    const u64 stride = divide_up(std::max(columns, rows), longest_side);
    std::vector<u32> pixels;
    for (u64 y = 0; y < rows; y += stride) {
        for (u64 x = 0; x < columns; x += stride) pixels.push_back(colour_at(array, *picture.marks, y * columns + x));
    }
    picture.texture = std::make_shared<render::GlTexture>(render::picture_texture(pixels, divide_up(columns, stride)));
}

Footer legend_of(const ArrayPicture& picture) {
    Footer footer;
    const render::Marks& marks = *picture.marks;
    if (marks.lowest <= marks.highest)
        footer.legend.push_back({Look::solid, fmt::format("{:.4g}", marks.lowest), rgb(palette::of_value(0))});
    if (marks.lowest < marks.highest)
        footer.legend.push_back({Look::solid, fmt::format("{:.4g}", marks.highest), rgb(palette::of_value(1))});
    if (picture.non_finite.has_infinity()) footer.legend.push_back({Look::infinity, "inf"});
    if (picture.non_finite.contains(NonFinite::nan)) footer.legend.push_back({Look::nan, "NaN"});
    return footer;
}

}  // namespace

void program_picture(const ProgramTrace& trace, u32 array, size_t done, ArrayPicture& picture, Rect rect) {
    const std::optional<ArraySnapshot> snapshot = array_after(trace, array, done);
    if (!snapshot || !snapshot->contents.contents || snapshot->contents.shape.count == 0) {
        const std::string& name = trace.arrays[array].name;
        paragraph(rect.min, rect.width(),
                  snapshot ? tr("Nothing has been stored in {}.", name)
                           : tr("No launch that was kept has used the data of {}, so it cannot be shown.", name),
                  note);
        return;
    }
    const Allocation& contents = snapshot->contents;
    const Shape& shape = contents.shape;
    if (picture.contents != contents.contents) prepare(picture, contents);
    const Message size = shape.columns > 0 ? Message(fmt::format("{}×{}", shape.columns, shape.rows()))
                                           : counted(shape.count, "element");
    fitted_text(rect.cut_top(px(text_row)).centre(), snapshot->title, body, rect.width(), Align::centre);
    fitted_text(rect.cut_top(px(small_row), px(4)).centre(), size, caption, rect.width(), Align::centre);
    rect.cut_bottom(px(name_row));

    const auto columns = static_cast<i64>(columns_of(shape));
    const auto rows = static_cast<i64>(divide_up(shape.count, columns));
    const float pitch = std::min({rect.width_of_each(columns), rect.height_of_each(rows), px(64)});
    const Grid grid{
        {rect.centre().x - pitch * static_cast<float>(columns) / 2, rect.min.y}, {pitch, pitch}, columns, rows};
    const auto text_at = [&](i64 element) {
        const u64 offset = element * shape.element_bytes();
        return contents.is_set(offset, 1) ? format_element(shape, contents.contents->data() + offset) : "?";
    };
    if (pitch < px(render::least_close_pixel))
        draw_list().AddImage(picture.texture->name(), grid.bounds().min, grid.bounds().max);
    for (i64 element = 0; pitch >= px(render::least_close_pixel) && std::cmp_less(element, shape.count); ++element) {
        const ImU32 ground = colour_at(contents, *picture.marks, element);
        fill(grid.cell(element), ground, 4);
        cell_text(grid.cell(element), rounded_to_fit(text_at(element), pitch),
                  (ground >> IM_COL32_G_SHIFT & 0xFFU) > 150 ? colour::ink : colour::white, 3);
    }
    draw_legend(legend_of(picture),
                Rect::at({rect.min.x + std::max(0.0F, rect.width() / 2 - px(170)), grid.bounds().max.y + px(4)},
                         {std::min(rect.width(), px(340)), px(text_row)}));
    if (const std::optional<i64> element = grid.index_at_pointer();
        element && std::cmp_less(*element, shape.count) && ImGui::IsWindowHovered())
        tooltip(element_name({.name = contents.name, .shape = shape}, *element) + " = " + text_at(*element));
}

}  // namespace warplens::ui
