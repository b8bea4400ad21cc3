// A form for the parameters of the learner's own kernel.
#include <fmt/format.h>

#include <cmath>

#include "scene/specs.h"
#include "ui/panels.h"

namespace warplens::ui {
namespace {

void label(Panel& panel, const std::string& name, const std::string& type, Origin origin) {
    panel.gap(6);
    Rect row = panel.row(26);
    row.cut_right(origin_tag(row, origin) + px(6));
    const Style style = fitted(mono(15), type + " " + name, row.width());
    text(text(row.left(), type + " ", mono(style.size, colour::muted)).right(), name, style);
}

BufferSpec reshaped(BufferSpec buffer, size_t choice) {
    Shape& shape = buffer.shape;
    u64 rows = static_cast<u64>(std::sqrt(shape.count));
    while (rows > 1 && shape.count % rows != 0) --rows;
    if (choice == 0 || shape.columns == 0) shape.columns = choice == 0 ? 0 : shape.count / std::max<u64>(rows, 1);
    if (choice == 2 && !is_image(shape)) throw InputError(tr("an image needs bytes, and at most 8,192 a side"));
    if (choice == 2 || buffer.fill == Fill::picture)
        buffer = {.shape = shape, .fill = choice == 2 ? Fill::picture : Fill::random};
    return buffer;
}

std::optional<BufferSpec> buffer_row(Rect row, const std::string& name, const BufferSpec& buffer) {
    const std::string spec = format_argument(buffer);
    const size_t equals = spec.find('=');
    const std::string head = spec.substr(0, equals);
    const std::string fill_text = equals == std::string::npos ? "none" : spec.substr(equals + 1);
    const Shape& shape = buffer.shape;
    std::optional<BufferSpec> changed;

    const std::string size =
        shape.columns > 0 ? fmt::format("{}x{}", shape.columns, shape.rows()) : std::to_string(shape.count);
    if (const auto typed = text_box("size:" + name, row.cut_left(px(92)), size)) {
        const Dim3 extent = parse_dimensions(*typed);
        changed = buffer;
        set_extent(changed->shape, extent.y == 1 ? 0 : extent.y, extent.x);
        if (buffer.fill == Fill::picture && !is_image(changed->shape)) changed->fill = Fill::random;
    }
    hint(tr("Elements, or width x height"));
    row.cut_left(px(4));
    const size_t current_shape = buffer.fill == Fill::picture ? 2 : (shape.columns > 0 ? 1 : 0);
    if (const auto choice =
            dropdown("shape:" + name, row.cut_left(px(82)), {"1D", "2D", phrase("Image")}, current_shape))
        changed = reshaped(buffer, *choice);
    row.cut_left(px(4));
    std::vector<std::string> fills{"none", "zeros", "ones", "iota", "random"};
    const auto current = static_cast<size_t>(std::ranges::find(fills, fill_text) - fills.begin());
    if (current == fills.size()) fills.push_back(abridged(fill_text, 13));
    if (const auto choice = dropdown("fill:" + name, row, fills, current); choice && choice != current) {
        changed = std::get<BufferSpec>(parse_argument(head + (*choice == 0 ? "" : "=" + fills[*choice])));
    }
    return changed;
}

void parameter_rows(Panel& panel, State& state, const Shown& shown, const Parameter& parameter) {
    const std::string& name = parameter.name;
    const Argument& argument = shown.plan.scene.arguments.at(name);
    label(panel, name, parameter.type_name, shown.plan.origins.at(name));
    try {
        std::optional<Argument> changed;
        if (const auto* buffer = std::get_if<BufferSpec>(&argument)) {
            changed = buffer_row(panel.row(32), name, *buffer);
        } else if (const auto typed = text_box("value:" + name, panel.row(32), std::get<std::string>(argument))) {
            parse_value(parameter.value.value().type, trimmed(*typed));
            changed = std::string(trimmed(*typed));
        }
        if (!changed) return;
        set_argument(state.setup, name, *changed);
        state.input_error.clear();
    } catch (const InputError& error) {
        state.input_error = fmt::format("{}: {}.", name, error.what());
    }
}

}  // namespace

float origin_tag(const Rect& row, Origin origin) {
    if (origin == Origin::given) return 0;
    constexpr std::array tags{"", phrase("from the program"), phrase("guessed fill"), phrase("guess")};
    return text(row.right(), translated(tags.at(static_cast<size_t>(origin))),
                {13, origin == Origin::program ? colour::good : colour::amber}, Align::right)
        .width();
}

void arguments_form(Panel& panel, State& state, const Shown& shown) {
    Setup& setup = state.setup;
    const Plan& plan = shown.plan;
    const Lesson& lesson = *setup.lesson;
    if (plan.origins.empty() && plan.kernels.empty()) return;
    if (plan.kernels.size() > 1) {
        panel.gap(8);
        const std::string& current = plan.scene.code.kernel;
        const auto index = static_cast<size_t>(std::ranges::find(plan.kernels, current.substr(0, current.find('<'))) -
                                               plan.kernels.begin());
        if (const auto choice =
                dropdown("kernel", panel.row(32), plan.kernels, std::min(index, plan.kernels.size() - 1))) {
            forget_arguments(setup);
            setup.kernel = plan.kernels[*choice];
        }
    }
    for (const Parameter& parameter : shown.outcome.job().parameters) {
        const bool has_slider = setup.numbers.contains(parameter.name) ||
                                std::ranges::count(lesson.buffers, parameter.name, &LessonBuffer::name) > 0;
        if (!has_slider) parameter_rows(panel, state, shown, parameter);
    }
    if (lesson.id.empty() && std::ranges::any_of(shown.outcome.job().regions, &Region::is_dynamic)) {
        label(panel, tr("shared bytes"), "", setup.shared_bytes ? Origin::given : plan.launch_origin);
        const auto typed = text_box("value:shared", panel.row(32), std::to_string(plan.scene.launch.shared_bytes));
        try {
            if (typed) setup.shared_bytes = static_cast<u32>(parse_value(Scalar::u32, trimmed(*typed)));
        } catch (const InputError& error) {
            state.input_error = tr("shared bytes: {}.", error.what());
        }
    }
    if (!lesson.id.empty() || (setup.arguments.empty() && setup.open_grid && setup.open_block && !setup.shared_bytes))
        return;
    panel.gap(12);
    if (button("follow the program", panel.row(34), tr("Fill in from the code again"))) forget_arguments(setup);
}

}  // namespace warplens::ui
