// A form for the parameters of the learner's own kernel.
#include <cmath>

#include "core/inputs/notation.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float size_width = 92;
constexpr float form_width = 82;
constexpr float matrix_row_height = 28;

void label(Panel& panel, const std::string& name, const std::string& type, Origin origin) {
    panel.gap(6);
    Rect row = panel.row(label_row);
    row.cut_right(origin_tag(row, origin) + px(6));
    const Style style = fitted(mono(15), type + " " + name, row.width());
    text(text(row.left(), type + " ", mono(style.size, colour::muted)).right(), name, style);
}

/// In the order of the dropdown. The value of a colour form is also its number of channels.
enum class Form : u8 { flat = 0, matrix = 1, grey = 2, rgb = 3, rgba = 4 };

Form form_of(const BufferSpec& buffer) {
    const Shape& shape = buffer.shape;
    if (buffer.fill != Fill::picture && !is_image(shape)) return shape.columns > 0 ? Form::matrix : Form::flat;
    if (shape.channels == 1) return Form::grey;
    return shape.channels == 3 ? Form::rgb : Form::rgba;
}

/// `photo` may be null.
BufferSpec reshaped(BufferSpec buffer, Form form, const Image* photo) {
    Shape& shape = buffer.shape;
    const u32 channels = form == Form::grey ? 1 : static_cast<u32>(form);
    if (shape.columns == 0 && form >= Form::grey) {
        // The same values, as pixels: the photo's if there are about as many.
        const u64 values = shape.count * shape.channels;
        shape.count = std::max<u64>(values / channels, 1);
        const u64 pixels = photo == nullptr ? 0 : u64{photo->width} * photo->height;
        if (pixels > 0 && values % pixels == 0) set_extent(shape, photo->height, photo->width);
    }
    // A flat buffer folds into the squarest matrix that holds it exactly.
    u64 rows = static_cast<u64>(std::sqrt(shape.count));
    while (rows > 1 && shape.count % rows != 0) --rows;
    if (shape.columns == 0) shape.columns = shape.count / std::max<u64>(rows, 1);
    if (form == Form::flat) shape.columns = 0;
    if (form < Form::grey)
        return buffer.fill == Fill::picture ? BufferSpec{.shape = shape, .fill = Fill::random} : buffer;
    shape.channels = channels;
    if (!takes_picture(shape)) throw InputError(tr("an image needs bytes or floats, and at most 8,192 a side"));
    return buffer;
}

std::optional<BufferSpec> buffer_row(Rect row, const std::string& name, const BufferSpec& buffer, const Image* photo,
                                     bool is_read) {
    const std::string spec = format_argument(buffer);
    const size_t equals = spec.find('=');
    const std::string head = spec.substr(0, equals);
    const std::string fill_text = equals == std::string::npos ? "none" : spec.substr(equals + 1);
    const Shape& shape = buffer.shape;
    std::optional<BufferSpec> changed;

    const std::string size =
        shape.columns > 0 ? fmt::format("{}x{}", shape.columns, shape.rows()) : std::to_string(shape.count);
    if (const auto typed = text_box("size:" + name, row.cut_left(px(size_width), px(4)), size)) {
        const Dim3 extent = parse_dimensions(*typed);
        changed = buffer;
        set_extent(changed->shape, extent.y == 1 ? 0 : extent.y, extent.x);
        if (buffer.fill == Fill::picture && !takes_picture(changed->shape)) changed->fill = Fill::random;
    }
    hint(tr("Elements, or width x height"));
    const Rect form_box = row.cut_left(px(form_width), px(4));
    if (Form form = form_of(buffer);
        choose(form, dropdown, "shape:" + name, form_box, {"1D", "2D", phrase("Grey"), "RGB", "RGBA"})) {
        changed = reshaped(buffer, form, photo);
        if (form >= Form::grey && is_read) changed = {.shape = changed->shape, .fill = Fill::picture};
    }
    std::vector<std::string> fills{"none", "zeros", "ones", "iota", "random"};
    const auto current = static_cast<size_t>(std::ranges::find(fills, fill_text) - fills.begin());
    if (current == fills.size()) fills.push_back(abridged(fill_text, 13));
    if (const auto choice = dropdown("fill:" + name, row, fills, current); choice && choice != current)
        changed = std::get<BufferSpec>(parse_argument(head + (*choice == 0 ? "" : "=" + fills[*choice])));
    return changed;
}

void parameter_rows(Panel& panel, Document& document, Message& input_error, const DocumentResult& shown,
                    const Parameter& parameter) {
    const std::string& name = parameter.name;
    const Argument& argument = shown.resolved.spec.arguments.at(name);
    label(panel, name, parameter.type_name, shown.resolved.origins.at(name));
    try {
        std::optional<Argument> changed;
        if (const auto* buffer = std::get_if<BufferSpec>(&argument)) {
            changed = buffer_row(panel.row(control_height), name, *buffer, document.picture.get(),
                                 !shown.resolved.only_written.contains(name));
        } else if (const auto typed = text_box("value:" + name, panel.row(control_height), format_argument(argument))) {
            changed = parse_argument(*typed);
            if (!parameter.is_pointer) parse_value(parameter.value.value().type, trimmed(*typed));
        }
        if (!changed) return;
        set_argument(document, name, *changed);
        input_error = {};
    } catch (const InputError& error) {
        input_error = name + ": " + error.message + ".";
    }
}

/// The values of a __constant__ or __device__ variable, if there are few enough to edit, and otherwise its fill.
std::string variable_text(const Region& region, const LaunchSpec& spec) {
    constexpr u64 most_listed = 64;
    const Shape& shape = region.shape;
    if (shape.count * shape.channels > most_listed || !region.contents) {
        const auto given = spec.arguments.find(region.name);
        const std::string notation = given == spec.arguments.end() ? "" : format_argument(given->second);
        return notation.substr(notation.find('=') + 1);
    }
    std::vector<std::string> values;
    for (u64 offset = 0; offset < shape.bytes(); offset += size_of(shape.type))
        values.push_back(format_value(shape.type, load_bits(region.contents->data() + offset, size_of(shape.type))));
    return joined(values, ", ");
}

/// All of its numbers, one for all, or the name of a fill. Throws InputError.
Argument variable_argument(const Region& region, std::string typed) {
    std::erase(typed, ' ');
    const std::string head =
        format_argument(BufferSpec{.shape = {region.shape.type, 1, region.shape.count * region.shape.channels}});
    return parse_argument(head + "=" + typed);
}

bool is_small_matrix(const Region& region) {
    constexpr u64 longest_side = 7;
    const Shape& shape = region.shape;
    return region.contents && shape.channels == 1 && shape.columns > 0 &&
           std::max(shape.columns, shape.rows()) <= longest_side;
}

/// A box for each value of a small matrix, such as a filter. Returns all of its values when one has been changed.
std::optional<std::string> matrix_boxes(Panel& panel, const Region& region, const std::string& listed_values) {
    std::vector<std::string> values;
    for (const std::string_view value : split(listed_values, ',')) values.emplace_back(trimmed(value));
    const std::vector<std::string> before = values;
    const u64 columns = region.shape.columns;
    for (u64 first = 0; first < values.size(); first += columns) {
        Rect row = panel.row(matrix_row_height);
        const float width = std::min(row.width_of_each(columns), px(size_width));
        for (u64 index = first; index < first + columns; ++index) {
            const Rect box = row.cut_left(width).inset(px(1));
            values[index] =
                text_box(fmt::format("value:{}:{}", region.name, index), box, values[index]).value_or(values[index]);
        }
    }
    return values == before ? std::nullopt : std::optional(joined(values, ","));
}

void variable_rows(Panel& panel, Document& document, Message& input_error, const DocumentResult& shown,
                   const Region& region) {
    const auto origin = shown.resolved.origins.find(region.name);
    const std::string name = region.is_array ? fmt::format("{}[{}]", region.name, region.shape.count) : region.name;
    label(panel, name, region.space == Space::constant ? "__constant__" : "__device__",
          origin == shown.resolved.origins.end() ? Origin::given : origin->second);
    const bool has_boxes = is_small_matrix(region);
    const std::string values = variable_text(region, shown.resolved.spec);
    const auto typed = has_boxes ? matrix_boxes(panel, region, values)
                                 : text_box("value:" + region.name, panel.row(control_height), values);
    if (!has_boxes) hint(tr("Numbers with commas between them, or zeros, ones, iota or random"));
    if (!typed) return;
    try {
        set_argument(document, region.name, variable_argument(region, *typed));
        input_error = {};
    } catch (const InputError& error) {
        input_error = region.name + ": " + error.message + ".";
    }
}

/// A lesson that has not been edited offers only the variables that one of its numbers resets.
void lesson_variables(Panel& panel, Document& document, Message& input_error, const DocumentResult& shown) {
    for (const u32 buffer : shown.bound().buffers) {
        const Region& region = shown.bound().regions[buffer];
        const auto resets_it = [&](const LessonNumber& number) {
            return std::ranges::count(number.resets, region.name) > 0;
        };
        if (!region.symbol.empty() && std::ranges::any_of(document.lesson()->numbers, resets_it))
            variable_rows(panel, document, input_error, shown, region);
    }
}

}  // namespace

float origin_tag(const Rect& row, Origin origin) {
    if (origin == Origin::given) return 0;
    constexpr EnumNames<Origin, 4> tags{{{Origin::photo, phrase("from the photo")},
                                         {Origin::program, phrase("from the program")},
                                         {Origin::guessed_fill, phrase("guessed fill")},
                                         {Origin::guess, phrase("guess")}}};
    const Style style{13, origin <= Origin::program ? colour::good : colour::amber};
    return text(row.right(), translated(name_in(tags, origin)), style, Align::right).width();
}

void arguments_form(Panel& panel, Document& document, Message& input_error, const DocumentResult& shown) {
    const ResolvedLaunch& resolved = shown.resolved;
    const LessonPtr lesson = document.lesson();
    if (resolved.origins.empty() && resolved.kernels.empty()) {
        if (lesson) lesson_variables(panel, document, input_error, shown);
        return;
    }
    if (resolved.kernels.size() > 1) {
        panel.gap(8);
        const std::string& current = resolved.spec.code.kernel;
        const auto index = static_cast<size_t>(
            std::ranges::find(resolved.kernels, current.substr(0, current.find('<'))) - resolved.kernels.begin());
        if (const auto choice = dropdown("kernel", panel.row(control_height), resolved.kernels,
                                         std::min(index, resolved.kernels.size() - 1))) {
            forget_arguments(document);
            document.kernel = resolved.kernels[*choice];
            if (document.reference == document.kernel) document.reference.clear();
        }
    }
    for (const Parameter& parameter : shown.bound().parameters) {
        const bool has_slider =
            document.numbers.contains(parameter.name) ||
            (lesson && std::ranges::count(lesson->buffers, parameter.name, &LessonBuffer::name) > 0);
        if (!has_slider) parameter_rows(panel, document, input_error, shown, parameter);
    }
    for (size_t buffer = 0; buffer < shown.bound().buffers.size(); ++buffer) {
        const Region& region = shown.bound().buffer(buffer);
        if (!region.symbol.empty()) variable_rows(panel, document, input_error, shown, region);
    }
    if (!lesson && std::ranges::any_of(shown.bound().regions, &Region::is_dynamic)) {
        label(panel, tr("shared bytes"), "", document.shared_bytes ? Origin::given : resolved.launch_origin);
        const auto typed =
            text_box("value:shared", panel.row(control_height), std::to_string(resolved.spec.launch.shared_bytes));
        try {
            if (typed) document.shared_bytes = static_cast<u32>(parse_value(Scalar::u32, trimmed(*typed)));
            if (typed) input_error = {};
        } catch (const InputError& error) {
            input_error = tr("shared bytes: {}.", message_of(error));
        }
    }
    if (lesson || (document.arguments.empty() && document.open_grid && document.open_block && !document.shared_bytes))
        return;
    panel.gap(12);
    if (button("follow the program", panel.row(button_height), tr("Fill in from the code again")))
        forget_arguments(document);
}

}  // namespace warplens::ui
