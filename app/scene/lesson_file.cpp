#include <algorithm>

#include "compile/includes.h"
#include "model/finding.h"
#include "model/limits.h"
#include "model/words.h"
#include "scene/setup.h"
#include "scene/specs.h"
#include "scene/toml_reader.h"
#include "system/text_file.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;
using Keys = std::vector<std::string_view>;

Keys settings_keys() {
    return {"grid", "block", "fit", "set", "select", "expects", "leave_out", "reverse"};
}
/// A variant takes these from the lesson unless it sets them itself.
Keys inherited_keys() {
    return {"view", "output", "reference", "covers", "shared"};
}

void allow_keys(const TomlReader& table, std::initializer_list<Keys> groups) {
    Keys all;
    for (const Keys& group : groups) all.insert(all.end(), group.begin(), group.end());
    table.allow_only(all);
}

LessonNumber read_number(const TomlReader& table) {
    allow_keys(table, {{"name", "label", "value", "lowest", "highest", "large", "on_gpu", "define"}});
    const auto optional = [&](const char* key) {
        return table.has(key) ? std::optional(table.number(key)) : std::nullopt;
    };
    LessonNumber number{table.text("name"),      table.text("label"), table.number("value"), table.number("lowest"),
                        table.number("highest"), optional("large"),   optional("on_gpu"),    table.flag("define")};
    if (number.highest <= number.lowest || number.highest > INT32_MAX)
        table.fail("highest", tr("must lie above 'lowest', and fit in an int"));
    if (number.lowest < INT32_MIN || number.value < number.lowest || number.value > number.highest)
        table.fail("value", tr("must lie between 'lowest' and 'highest'"));
    return number;
}

class LessonReader {
public:
    LessonReader(const TomlReader& top, const fs::path& kernels) : top_(top), kernels_(kernels) {}

    Lesson run() {
        allow_keys(top_, {settings_keys(),
                          inherited_keys(),
                          {"format", "id", "title", "about", "core", "colour", "sparse", "operation", "cpu_loop",
                           "position", "compare", "number", "buffer", "variant", "preset", "exercise"}});
        if (top_.number("format", 1) != 1) top_.fail("format", tr("is not one that this warplens reads: update it"));
        lesson_ = {.id = top_.text("id"),
                   .title = top_.text("title"),
                   .about = top_.text("about"),
                   .is_core = top_.flag("core"),
                   .colour = static_cast<ColourBy>(top_.choice("colour", colour_names, 0)),
                   .sparse_output = top_.flag("sparse"),
                   .operation = top_.text("operation", ""),
                   .cpu_loop = top_.text("cpu_loop", ""),
                   .position = top_.texts("position"),
                   .compare = top_.texts("compare")};
        if (!is_id(lesson_.id)) top_.fail("id", tr("must be made of letters, digits and hyphens"));
        for (const TomlReader& table : top_.tables("number")) {
            const LessonNumber& number = lesson_.numbers.emplace_back(read_number(table));
            numbers_[number.name] = number.value;
        }
        for (const TomlReader& table : top_.tables("buffer")) lesson_.buffers.push_back(read_buffer(table));
        lesson_.settings = read_settings(top_);
        for (const TomlReader& table : top_.tables("variant")) lesson_.variants.push_back(read_variant(table));
        if (lesson_.variants.empty()) top_.fail("variant", tr("needs at least one entry"));
        top_.blame("compare", [&] {
            for (const std::string& id : lesson_.compare) std::ignore = lesson_.variant_named(id);
        });
        for (const TomlReader& table : top_.tables("preset")) lesson_.presets.push_back(read_preset(table));
        if (top_.has("exercise")) lesson_.exercise = read_exercise(top_.table("exercise"));
        return std::move(lesson_);
    }

private:
    static bool is_id(const std::string& id) {
        return !id.empty() && std::ranges::all_of(id, [](char letter) {
            return std::isalnum(static_cast<u8>(letter)) != 0 || letter == '-' || letter == '_';
        });
    }

    /// Tries the expressions on the opening numbers, so that a mistake is reported where it stands.
    static std::vector<std::string> expressions(const TomlReader& table, const char* key, size_t most,
                                                const Numbers& names) {
        std::vector<std::string> all = table.is_text(key) ? std::vector{table.text(key)} : table.texts(key);
        if (all.size() > most) table.fail(key, tr("has more than {}", counted(most, "value")));
        table.blame(key, [&] {
            for (const std::string& expression : all) evaluate(expression, names);
        });
        return all;
    }

    [[nodiscard]] std::string expression(const TomlReader& table, const char* key) const {
        const std::vector<std::string> all = expressions(table, key, 1, with_launch(numbers_, {}));
        return all.empty() ? "" : all[0];
    }

    [[nodiscard]] Numbers read_numbers(const TomlReader& table) const {
        Numbers numbers;
        for (const std::string& name : table.keys()) {
            if (!numbers_.contains(name)) table.fail(name, tr("is none of the lesson's numbers"));
            numbers[name] = table.number(name);
        }
        return numbers;
    }

    static std::vector<Dim3> read_shapes(const TomlReader& table, const char* key) {
        std::vector<Dim3> shapes;
        table.blame(key, [&] {
            for (const std::string& shape : table.texts(key)) shapes.push_back(parse_dimensions(shape));
        });
        return shapes;
    }

    [[nodiscard]] Settings read_settings(const TomlReader& table) const {
        Settings settings{.grid = expressions(table, "grid", 3, {{"SMs", 1}}),
                          .numbers = read_numbers(table.table("set")),
                          .edits = {table.lines("leave_out"), table.lines("reverse")},
                          .select = table.text("select", ""),
                          .expects = table.texts("expects")};
        table.blame("block", [&] { settings.block = parse_dimensions(joined(table.texts("block"), ",")); });
        table.blame("select", [&] {
            if (!settings.select.empty()) parse_value(Scalar::i64, parse_assignment(settings.select, ':').second);
        });
        if (table.has("fit")) settings.fit = static_cast<Fit>(table.choice("fit", fit_names, 0));
        for (const std::string& kind : settings.expects) {
            if (!is_finding_id(kind) && std::ranges::count(host_problem_names, kind) == 0)
                table.fail("expects", tr("names '{}', which is no kind of finding", kind));
        }
        return settings;
    }

    [[nodiscard]] LessonBuffer read_buffer(const TomlReader& table) const {
        allow_keys(table, {{"name", "type", "size", "fill", "start", "step"}});
        const std::optional<Scalar> type = scalar_named(table.text("type"));
        if (!type) table.fail("type", tr("must be an element type such as i32, f32 or u8"));
        const size_t fill =
            table.choice("fill", std::array<std::string_view, 4>{"none", "sequence", "random", "picture"}, 0);
        LessonBuffer buffer{
            table.text("name"),
            expressions(table, "size", 2, with_launch(numbers_, {})),
            {.shape = {.type = *type},
             .fill = std::array{Fill::uninitialised, Fill::sequence, Fill::random, Fill::picture}.at(fill),
             .start = static_cast<double>(table.number("start", 0)),
             .step = static_cast<double>(table.number("step", 0))}};
        if (buffer.size.empty()) table.fail("size", tr("must have one or two entries"));
        const bool has_sides =
            buffer.size.size() == 2 && numbers_.contains(buffer.size[0]) && numbers_.contains(buffer.size[1]);
        if (buffer.spec.fill == Fill::picture && (*type != Scalar::u8 || !has_sides))
            table.fail("fill", tr("needs the type u8, and two of the lesson's numbers as its size"));
        return buffer;
    }

    [[nodiscard]] std::optional<Code> read_code(const TomlReader& table, const char* key) const {
        std::optional<Code> code;
        table.blame(key, [&] {
            const fs::path file = kernels_ / table.text(key);
            code = {.file_name = file.filename().string(), .text = read_text(file, limits::source_bytes)};
            if (code->text.find("#include") != std::string::npos) gather_headers(*code, file.parent_path());
        });
        return code;
    }

    [[nodiscard]] Variant read_variant(const TomlReader& table) const {
        allow_keys(table, {settings_keys(),
                           inherited_keys(),
                           {"id", "label", "file", "host", "omits", "channels", "recorded", "varies"}});
        const auto owner = [&](std::string_view key) { return table.has(key) ? table : top_; };
        if (!table.has("file")) table.fail("file", "");
        Variant variant{.id = table.text("id"),
                        .label = table.text("label"),
                        .code = read_code(table, "file").value(),
                        .reference = read_code(owner("reference"), "reference"),
                        .host = read_code(table, "host"),
                        .covers = expressions(owner("covers"), "covers", 3, numbers_),
                        .omits = table.texts("omits"),
                        .shared_bytes = expression(owner("shared"), "shared"),
                        .output = owner("output").text("output", ""),
                        .channels = static_cast<u32>(table.number("channels", 1)),
                        .view = static_cast<ViewKind>(owner("view").choice("view", view_names, 0)),
                        .is_recorded = !table.has("recorded") || table.flag("recorded"),
                        .varies = table.flag("varies"),
                        .settings = read_settings(table)};
        if (!is_id(variant.id) || std::ranges::count(lesson_.variants, variant.id, &Variant::id) > 0)
            table.fail("id", tr("must be new, and made of letters, digits and hyphens"));
        if (variant.channels < 1 || variant.channels > 4) table.fail("channels", tr("must be from 1 to 4"));
        if (!variant.output.empty() && std::ranges::count(lesson_.buffers, variant.output, &LessonBuffer::name) == 0)
            owner("output").fail("output", tr("is none of the lesson's buffers"));
        if ((variant.view == ViewKind::memories || variant.view == ViewKind::timeline) && !variant.host)
            table.fail("host", "");
        return variant;
    }

    [[nodiscard]] Preset read_preset(const TomlReader& table) const {
        allow_keys(table, {settings_keys(),
                           {"id", "role", "question", "answer", "variant", "tab", "sweep", "colour", "large"}});
        Preset preset{table.text("id"),
                      static_cast<StepRole>(table.choice("role", role_names, 0)),
                      table.text("question"),
                      table.text("answer"),
                      table.text("variant", lesson_.variants[0].id),
                      read_settings(table)};
        table.blame("variant", [&] { std::ignore = lesson_.variant_named(preset.variant); });
        if (table.has("tab")) preset.tab = table.choice("tab", tab_names, 0);
        if (table.has("sweep")) preset.sweep = table.choice("sweep", sweep_names, 0);
        if (table.has("colour")) preset.colour = static_cast<ColourBy>(table.choice("colour", colour_names, 0));
        preset.large = table.flag("large");
        return preset;
    }

    [[nodiscard]] Exercise read_exercise(const TomlReader& table) const {
        allow_keys(table, {{"task", "hints", "sizes", "blocks", "grids", "most_reads", "most_writes"}});
        Exercise exercise{table.text("task"),
                          table.texts("hints"),
                          {},
                          read_shapes(table, "blocks"),
                          read_shapes(table, "grids"),
                          expression(table, "most_reads"),
                          expression(table, "most_writes")};
        for (const TomlReader& size : table.tables("sizes")) exercise.sizes.push_back(read_numbers(size));
        if (exercise.sizes.empty()) table.fail("sizes", tr("needs at least one entry"));
        if (exercise.blocks.empty()) table.fail("blocks", tr("needs at least one entry"));
        if (!lesson_.variants[0].reference) top_.fail("reference", "");
        if (lesson_.variants[0].output.empty()) top_.fail("output", "");
        return exercise;
    }

    const TomlReader& top_;
    const fs::path& kernels_;
    Lesson lesson_;
    Numbers numbers_;
};

}  // namespace

Lesson load_lesson(const fs::path& file, const fs::path& kernels) {
    const toml::table document = parse_toml(file);
    const TomlReader top(document);
    return LessonReader(top, kernels).run();
}

}  // namespace warplens
