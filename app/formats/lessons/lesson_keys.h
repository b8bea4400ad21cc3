#pragma once

#include "formats/lessons/lesson_file.h"
#include "formats/toml/toml_reader.h"

/// The keys that a lesson, its variants and its steps have in common. `lesson` is as much as has been read.
namespace warplens {

using Keys = std::vector<std::string_view>;

void allow_keys(const TomlReader& table, std::initializer_list<Keys> groups);

/// Tries the expressions on `names`, so that a mistake is reported where it stands.
std::vector<std::string> expressions(const TomlReader& table, const char* key, size_t most, const Numbers& names);
/// A table of values for the lesson's numbers.
Numbers read_numbers(const TomlReader& table, const Lesson& lesson);

Keys override_keys();
LaunchOverrides read_overrides(const TomlReader& table, const Lesson& lesson);

Keys option_keys();
/// What the table leaves out stays as in `options`.
ViewOptions read_options(const TomlReader& table, ViewOptions options);

SliderNames read_sliders(const TomlReader& table, const Lesson& lesson);
/// Of the table's view. Also refuses a view that there is not.
bool needs_host_script(const TomlReader& table, const std::vector<ViewName>& views);

/// In step_table.cpp.
LessonStep read_step(const TomlReader& table, const Lesson& lesson, const std::vector<ViewName>& views);

}  // namespace warplens
