#include "model/limits.h"
#include "model/words.h"
#include "scene/lesson.h"
#include "scene/specs.h"
#include "scene/toml_reader.h"
#include "system/files.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

Settings read_settings(const TomlReader& table) {
    Settings settings{
        .grid = table.texts("grid"), .select = table.text("select", ""), .expects = table.texts("expects")};
    if (settings.grid.size() > 3) table.fail("grid", "has more than three dimensions");
    if (table.has("block")) settings.block = parse_dimensions(joined(table.texts("block"), ","));
    if (table.has("fit")) settings.fit = static_cast<Fit>(table.choice("fit", fit_names, 0));
    const TomlReader numbers = table.table("set");
    for (const std::string& name : numbers.keys()) settings.numbers[name] = numbers.number(name);
    return settings;
}

LessonNumber read_number(const TomlReader& table) {
    return {.name = table.text("name"),
            .label = table.text("label"),
            .value = table.number("value"),
            .lowest = table.number("lowest"),
            .highest = table.number("highest"),
            .large = table.has("large") ? std::optional(table.number("large")) : std::nullopt,
            .is_define = table.flag("define")};
}

LessonBuffer read_buffer(const TomlReader& table) {
    const std::optional<Scalar> type = scalar_named(table.text("type"));
    if (!type) table.fail("type", "must be an element type such as i32, f32 or u8");
    const size_t fill =
        table.choice("fill", std::array<std::string_view, 4>{"none", "sequence", "random", "picture"}, 0);
    LessonBuffer buffer{table.text("name"),
                        table.texts("size"),
                        {.shape = {.type = *type},
                         .fill = std::array{Fill::uninitialised, Fill::sequence, Fill::random, Fill::picture}.at(fill),
                         .start = static_cast<double>(table.number("start", 0)),
                         .step = static_cast<double>(table.number("step", 0))}};
    if (buffer.size.empty() || buffer.size.size() > 2) table.fail("size", "must have one or two entries");
    return buffer;
}

Code read_code(const fs::path& file) {
    return {.file_name = file.filename().string(), .text = read_file(file, limits::source_bytes)};
}

/// A variant takes from the lesson whatever it does not set itself.
Variant read_variant(const TomlReader& table, const TomlReader& lesson, const fs::path& kernels) {
    const auto owner = [&](std::string_view key) { return table.has(key) ? table : lesson; };
    Variant variant{.id = table.text("id"),
                    .label = table.text("label"),
                    .code = read_code(kernels / table.text("file")),
                    .covers = owner("covers").texts("covers"),
                    .shared_bytes = owner("shared").text("shared", "0"),
                    .channels = static_cast<u32>(table.number("channels", 1)),
                    .view = static_cast<ViewKind>(owner("view").choice("view", view_names, 0)),
                    .is_recorded = !table.has("recorded") || table.flag("recorded"),
                    .settings = read_settings(table)};
    if (owner("reference").has("reference"))
        variant.reference = read_code(kernels / owner("reference").text("reference"));
    return variant;
}

}  // namespace

Lesson load_lesson(const fs::path& file, const fs::path& kernels) {
    const toml::table document = parse_toml(file);
    const TomlReader table(document);
    Lesson lesson{.id = table.text("id"),
                  .title = table.text("title"),
                  .about = table.text("about"),

                  .colour = static_cast<ColourBy>(table.choice("colour", colour_names, 0)),
                  .output = table.text("output", ""),
                  .operation = table.text("operation", ""),
                  .cpu_loop = table.text("cpu_loop", ""),
                  .position = table.texts("position"),
                  .compare = table.texts("compare"),
                  .settings = read_settings(table)};
    for (const TomlReader& number : table.tables("number")) lesson.numbers.push_back(read_number(number));
    for (const TomlReader& buffer : table.tables("buffer")) lesson.buffers.push_back(read_buffer(buffer));
    for (const TomlReader& variant : table.tables("variant"))
        lesson.variants.push_back(read_variant(variant, table, kernels));
    if (lesson.variants.empty()) table.fail("variant", "needs at least one entry");
    for (const TomlReader& preset : table.tables("preset")) {
        lesson.presets.push_back({preset.text("id"), preset.text("question"), preset.text("answer"),
                                  preset.text("variant", lesson.variants[0].id), read_settings(preset)});
    }
    return lesson;
}

}  // namespace warplens
