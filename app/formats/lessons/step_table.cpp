// One [[preset]] of a lesson file: a guided step.
#include "core/inputs/notation.h"
#include "course/lesson_launch.h"
#include "formats/lessons/lesson_keys.h"

namespace warplens {
namespace {

void read_guess(const TomlReader& table, const Lesson& lesson, LessonStep& step) {
    step.choices = table.texts("choices");
    if (!step.choices.empty()) {
        step.guess = GuessKind::choice;
        step.right = table.text("right");
        if (std::ranges::count(step.choices, step.right) != 1)
            table.fail("right", tr("must be one of {}", listed(step.choices)));
    } else if (table.is_text("right")) {
        step.guess = GuessKind::element;
        table.blame("right", [&] {
            const auto [buffer, index] = parse_element(table.text("right"));
            if (std::ranges::count(lesson.buffers, buffer, &LessonBuffer::name) == 0)
                table.fail("right", tr("is none of the lesson's buffers"));
            step.right = buffer + ":" + std::to_string(index);
        });
    } else if (table.has("right")) {
        step.guess = GuessKind::number;
        step.right = std::to_string(table.number("right"));
    }
}

std::string variant_in(const TomlReader& table, const char* key, const Lesson& lesson, const std::string& otherwise) {
    const std::string id = table.text(key, otherwise);
    table.blame(key, [&] { std::ignore = lesson.variant_named(id); });
    return id;
}

/// A variant's id, or a list of tables.
std::vector<Rival> read_rivals(const TomlReader& table, const Lesson& lesson, const LessonStep& step) {
    std::vector<Rival> rivals;
    if (table.is_text("against")) {
        if (!table.text("against").empty()) rivals.push_back({variant_in(table, "against", lesson, "")});
        return rivals;
    }
    for (const TomlReader& rival : table.tables("against")) {
        rival.allow_only({"variant", "grid", "block", "fit", "set"});
        rivals.push_back({variant_in(rival, "variant", lesson, step.variant), read_overrides(rival, lesson)});
    }
    return rivals;
}

/// Those that the step sets, or else the launch.
SliderNames usual_sliders(const LaunchOverrides& overrides, const Sliders& opening) {
    SliderNames sliders;
    for (const auto& [name, value] : overrides.numbers) sliders.names.push_back(name);
    if (overrides.block || sliders.names.empty()) sliders.names.emplace_back("block");
    if (overrides.fit.value_or(opening.fit) == Fit::off) sliders.names.emplace_back("grid");
    return sliders;
}

}  // namespace

LessonStep read_step(const TomlReader& table, const Lesson& lesson, const std::vector<ViewName>& views) {
    allow_keys(table, {override_keys(),
                       option_keys(),
                       {"id", "role", "question", "answer", "variant", "view", "tab", "sweep", "speed", "colour",
                        "large", "against", "beside", "sliders", "choices", "right", "hide"}});
    LessonStep step{table.text("id"),
                    table.choice("role", role_names),
                    table.text("question"),
                    table.text("answer"),
                    variant_in(table, "variant", lesson, lesson.variants[0].id),
                    read_overrides(table, lesson)};
    const Variant& variant = lesson.variants[lesson.variant_named(step.variant)];
    if (table.has("tab")) step.tab = table.choice("tab", tab_names);
    if (table.has("sweep")) step.sweep = table.choice("sweep", sweep_names);
    if (table.has("speed")) step.speed = table.choice("speed", speed_part_names);
    if (table.has("colour")) step.colour = table.choice("colour", colour_names);
    step.large = table.flag("large") || step.speed;
    step.against = read_rivals(table, lesson, step);
    step.sliders = table.has("sliders") ? read_sliders(table, lesson)
                                        : usual_sliders(step.overrides, opening_sliders(lesson, variant));
    step.options = read_options(table, lesson.options);
    step.options.beside = variant_in(table, "beside", lesson, "");
    step.options.view = table.text("view", "");
    if (needs_host_script(table, views) && !variant.host) table.fail("view", tr("needs a variant with a host script"));
    read_guess(table, lesson, step);

    const std::string code = variant.code.text + (variant.host ? variant.host->text : "");
    step.hidden = table.texts("hide");
    for (const std::string& piece : step.hidden) {
        if (piece.empty() || code.find(piece) == std::string::npos)
            table.fail("hide", tr("names '{}', which is not in this step's code", piece));
    }
    return step;
}

}  // namespace warplens
