#include "formats/lessons/lesson_keys.h"

#include "core/finding.h"
#include "core/inputs/notation.h"

namespace warplens {

Keys override_keys() {
    return {"grid", "block", "fit", "set", "select", "expects", "leave_out", "reverse"};
}

Keys option_keys() {
    return {"cells", "memory", "whole_array"};
}

ViewOptions read_options(const TomlReader& table, ViewOptions options) {
    if (table.has("cells")) options.cells = table.choice("cells", cell_label_names);
    if (table.has("memory")) options.shows_memory = table.flag("memory");
    if (table.has("whole_array")) options.whole_array = table.flag("whole_array");
    return options;
}

void allow_keys(const TomlReader& table, std::initializer_list<Keys> groups) {
    Keys all;
    for (const Keys& group : groups) all.insert(all.end(), group.begin(), group.end());
    table.allow_only(all);
}

std::vector<std::string> expressions(const TomlReader& table, const char* key, size_t most, const Numbers& names) {
    std::vector<std::string> all = table.is_text(key) ? std::vector{table.text(key)} : table.texts(key);
    if (all.size() > most) table.fail(key, tr("has more than {}", counted(most, "value")));
    table.blame(key, [&] {
        for (const std::string& expression : all) evaluate(expression, names);
    });
    return all;
}

Numbers read_numbers(const TomlReader& table, const Lesson& lesson) {
    Numbers numbers;
    for (const std::string& name : table.keys()) {
        if (lesson.number_named(name) == nullptr) table.fail(name, tr("is none of the lesson's numbers"));
        numbers[name] = table.number(name);
    }
    return numbers;
}

LaunchOverrides read_overrides(const TomlReader& table, const Lesson& lesson) {
    LaunchOverrides overrides{.grid = expressions(table, "grid", 3, {{"SMs", 1}}),
                              .numbers = read_numbers(table.table("set"), lesson),
                              .edits = {table.lines("leave_out"), table.lines("reverse")},
                              .select = table.text("select", ""),
                              .expects = table.texts("expects")};
    table.blame("block", [&] { overrides.block = parse_dimensions(joined(table.texts("block"), ",")); });
    table.blame("select", [&] {
        if (!overrides.select.empty()) parse_element(overrides.select);
    });
    if (table.has("fit")) overrides.fit = table.choice("fit", fit_names);
    for (const std::string& kind : overrides.expects) {
        if (!is_finding_id(kind) && !value_in(host_mistake_names, kind))
            table.fail("expects", tr("names '{}', which is no kind of finding", kind));
    }
    return overrides;
}

SliderNames read_sliders(const TomlReader& table, const Lesson& lesson) {
    SliderNames sliders{table.texts("sliders")};
    for (const std::string& name : sliders.names) {
        if (name != "grid" && name != "block" && lesson.number_named(name) == nullptr)
            table.fail("sliders", tr("names '{}', which is not grid, block or one of the lesson's numbers", name));
    }
    return sliders;
}

bool needs_host_script(const TomlReader& table, const std::vector<ViewName>& views) {
    if (views.empty() || !table.has("view")) return false;
    std::vector<std::string> ids;
    for (const ViewName& view : views) {
        if (view.id == table.text("view")) return view.needs_host_script;
        ids.emplace_back(view.id);
    }
    table.fail("view", tr("must be one of {}", listed(ids)));
}

}  // namespace warplens
