#include "formats/lessons/lesson_file.h"
#include "base/text_file.h"
#include "compiler/source/includes.h"
#include "core/inputs/notation.h"
#include "course/lesson_launch.h"
#include "formats/base64.h"
#include "formats/lessons/lesson_conventions.h"
#include "formats/lessons/lesson_keys.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

/// A variant takes these from the lesson unless it sets them itself.
Keys inherited_keys() {
    return {"view", "output", "reference", "covers", "shared", "depth", "camera", "schedule", "kernel_microseconds"};
}

LessonNumber read_number(const TomlReader& table) {
    allow_keys(table, {{"name", "label", "value", "lowest", "highest", "large", "on_gpu", "define", "block_side",
                        "choices", "resets"}});
    const auto optional = [&](const char* key) {
        return table.has(key) ? std::optional(table.number(key)) : std::nullopt;
    };
    LessonNumber number{table.text("name"),       table.text("label"),    table.number("value"), table.number("lowest"),
                        table.number("highest"),  optional("large"),      optional("on_gpu"),    table.flag("define"),
                        table.flag("block_side"), table.texts("choices"), table.texts("resets")};
    if (number.highest <= number.lowest || number.highest > INT32_MAX)
        table.fail("highest", tr("must lie above 'lowest', and fit in an int"));
    if (number.lowest < INT32_MIN || number.value < number.lowest || number.value > number.highest)
        table.fail("value", tr("must lie between 'lowest' and 'highest'"));
    if (!number.choices.empty() && std::ssize(number.choices) != number.highest - number.lowest + 1)
        table.fail("choices", tr("must name each value from 'lowest' to 'highest'"));
    return number;
}

class LessonReader {
public:
    LessonReader(const TomlReader& top, const fs::path& kernels, const std::vector<ViewName>& views)
        : top_(top), kernels_(kernels), views_(views) {}

    Lesson run() {
        allow_keys(top_,
                   {override_keys(),
                    inherited_keys(),
                    option_keys(),
                    {"format", "id", "title", "about", "core", "colour", "tint", "sparse", "operation", "cpu_loop",
                     "position", "compare", "speed", "sliders", "number", "buffer", "variant", "preset", "exercise"}});
        if (top_.number("format", 1) != 1) top_.fail("format", tr("is not one that this warplens reads: update it"));
        lesson_ = {.id = top_.text("id"),
                   .title = top_.text("title"),
                   .about = top_.text("about"),
                   .is_core = top_.flag("core"),
                   .colour = top_.choice("colour", colour_names),
                   .tints_image = top_.flag("tint"),
                   .options = read_options(top_, {}),
                   .sparse_output = top_.flag("sparse"),
                   .operation = top_.text("operation", ""),
                   .cpu_loop = top_.text("cpu_loop", ""),
                   .position = top_.texts("position"),
                   .compare = top_.texts("compare")};
        if (!is_id(lesson_.id)) top_.fail("id", tr("must be made of letters, digits, hyphens and underscores"));
        for (const TomlReader& table : top_.tables("number")) {
            const LessonNumber& number = lesson_.numbers.emplace_back(read_number(table));
            numbers_[number.name] = number.value;
        }
        for (const TomlReader& table : top_.tables("buffer")) lesson_.buffers.push_back(read_buffer(table));
        if (top_.has("speed")) lesson_.speed = top_.choice("speed", speed_part_names);
        lesson_.sliders = read_sliders(top_, lesson_);
        lesson_.overrides = read_overrides(top_, lesson_);
        for (const TomlReader& table : top_.tables("variant")) lesson_.variants.push_back(read_variant(table));
        if (lesson_.variants.empty()) top_.fail("variant", tr("needs at least one entry"));
        top_.blame("compare", [&] {
            for (const std::string& id : lesson_.compare) std::ignore = lesson_.variant_named(id);
        });
        for (const TomlReader& table : top_.tables("preset"))
            lesson_.steps.push_back(read_step(table, lesson_, views_));
        if (top_.has("exercise")) lesson_.exercise = read_exercise(top_.table("exercise"));
        return std::move(lesson_);
    }

private:
    static bool is_id(const std::string& id) {
        return !id.empty() && std::ranges::all_of(id, [](char letter) {
            return std::isalnum(static_cast<u8>(letter)) != 0 || letter == '-' || letter == '_';
        });
    }

    [[nodiscard]] std::string expression(const TomlReader& table, const char* key, Numbers further = {}) const {
        further.merge(with_launch(numbers_, {}));
        const std::vector<std::string> all = expressions(table, key, 1, further);
        return all.empty() ? "" : all[0];
    }

    static std::vector<Dim3> read_shapes(const TomlReader& table, const char* key) {
        std::vector<Dim3> shapes;
        table.blame(key, [&] {
            for (const std::string& shape : table.texts(key)) shapes.push_back(parse_dimensions(shape));
        });
        return shapes;
    }

    [[nodiscard]] LessonBuffer read_buffer(const TomlReader& table) const {
        allow_keys(table, {{"name", "type", "size", "fill", "start", "step", "period"}});
        const std::optional<Scalar> type = scalar_named(table.text("type"));
        if (!type) table.fail("type", tr("must be an element type such as i32, f32 or u8"));
        constexpr EnumNames<Fill, 4> fill_names{{{Fill::uninitialised, "none"},
                                                 {Fill::sequence, "sequence"},
                                                 {Fill::random, "random"},
                                                 {Fill::picture, "picture"}}};
        LessonBuffer buffer{table.text("name"),
                            expressions(table, "size", 2, with_launch(numbers_, {})),
                            {.shape = {.type = *type},
                             .fill = table.choice("fill", fill_names),
                             .start = table.is_text("start") ? 0 : static_cast<double>(table.number("start", 0)),
                             .step = static_cast<double>(table.number("step", 0)),
                             .period = static_cast<u64>(table.number("period", 0))}};
        if (table.is_text("start")) buffer.start = expression(table, "start");
        if (table.number("period", 0) < 0) table.fail("period", tr("must not be negative"));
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

    [[nodiscard]] std::optional<CameraNumbers> read_camera(const TomlReader& table) const {
        if (!table.has("camera")) return std::nullopt;
        const std::vector<std::string> names = table.texts("camera");
        const auto is_number = [&](const std::string& name) { return numbers_.contains(name); };
        if (names.size() != 3 || !std::ranges::all_of(names, is_number))
            table.fail("camera", tr("must name three of the lesson's numbers"));
        return CameraNumbers{names[0], names[1], names[2]};
    }

    [[nodiscard]] std::optional<ScheduleBuffers> read_schedule(const TomlReader& table) const {
        if (!table.has("schedule")) return std::nullopt;
        const std::vector<std::string> names = table.texts("schedule");
        const auto is_buffer = [&](const std::string& name) {
            return std::ranges::count(lesson_.buffers, name, &LessonBuffer::name) > 0;
        };
        if (names.size() != 3 || !std::ranges::all_of(names, is_buffer))
            table.fail("schedule", tr("must name three of the lesson's buffers"));
        return ScheduleBuffers{names[0], names[1], names[2]};
    }

    [[nodiscard]] Variant read_variant(const TomlReader& table) const {
        allow_keys(table, {override_keys(),
                           inherited_keys(),
                           {"id", "label", "file", "kernel", "host", "omits", "group", "channels", "recorded", "varies",
                            "opens_photos"}});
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
                        .group = table.text("group", ""),
                        .channels = static_cast<u32>(table.number("channels", 1)),
                        .view = owner("view").text("view", ""),
                        .depth = expression(owner("depth"), "depth"),
                        .kernel_microseconds = expression(owner("kernel_microseconds"), "kernel_microseconds"),
                        .camera = read_camera(owner("camera")),
                        .schedule = read_schedule(owner("schedule")),
                        .opens_photos = table.flag("opens_photos"),
                        .is_recorded = !table.has("recorded") || table.flag("recorded"),
                        .varies = table.flag("varies"),
                        .overrides = read_overrides(table, lesson_)};
        variant.code.kernel = table.text("kernel", "");
        if (!is_id(variant.id) || std::ranges::count(lesson_.variants, variant.id, &Variant::id) > 0)
            table.fail("id", tr("must be new, and made of letters, digits, hyphens and underscores"));
        if (variant.channels < 1 || variant.channels > 4) table.fail("channels", tr("must be from 1 to 4"));
        if (!variant.output.empty() && std::ranges::count(lesson_.buffers, variant.output, &LessonBuffer::name) == 0)
            owner("output").fail("output", tr("is none of the lesson's buffers"));
        if (variant.opens_photos && lesson_.picture_buffer() == nullptr)
            table.fail("opens_photos", tr("needs a buffer that a picture fills"));
        if (needs_host_script(owner("view"), views_) && !variant.host) table.fail("host", "");
        follow_conventions(lesson_, variant);
        return variant;
    }

    [[nodiscard]] KnownResult read_result(const TomlReader& table) const {
        allow_keys(table, {{"set", "grid", "block", "values"}});
        KnownResult result{read_numbers(table.table("set"), lesson_)};
        table.blame("grid", [&] { result.grid = parse_dimensions(table.text("grid")); });
        table.blame("block", [&] { result.block = parse_dimensions(table.text("block")); });
        const TomlReader values = table.table("values");
        ExpectedValues all;
        for (const std::string& name : values.keys()) all[name] = from_base64(values.text(name));
        result.values = std::make_shared<const ExpectedValues>(std::move(all));
        return result;
    }

    [[nodiscard]] Exercise read_exercise(const TomlReader& table) const {
        allow_keys(table, {{"follows", "task", "hints", "sizes", "blocks", "grids", "most_reads", "most_writes",
                            "most_sectors", "most_wavefronts", "most_atomics", "tolerance", "expected"}});
        Exercise exercise{table.text("follows", ""),
                          table.text("task"),
                          table.texts("hints"),
                          {},
                          read_shapes(table, "blocks"),
                          read_shapes(table, "grids"),
                          expression(table, "most_reads"),
                          expression(table, "most_writes"),
                          expression(table, "most_sectors"),
                          expression(table, "most_wavefronts", {{"requests", 1}}),
                          expression(table, "most_atomics")};
        for (const TomlReader& size : table.tables("sizes")) exercise.sizes.push_back(read_numbers(size, lesson_));
        if (table.has("tolerance")) exercise.tolerance = table.real("tolerance");
        if (const double share = exercise.tolerance.value_or(0); !(share >= 0 && share < 1))
            table.fail("tolerance", tr("must be at least 0, and below 1"));
        if (exercise.sizes.empty()) table.fail("sizes", tr("needs at least one entry"));
        if (exercise.blocks.empty()) table.fail("blocks", tr("needs at least one entry"));
        for (const TomlReader& result : table.tables("expected")) exercise.results.push_back(read_result(result));
        if (!lesson_.variants[0].reference && exercise.results.empty()) top_.fail("reference", "");
        if (lesson_.variants[0].output.empty()) top_.fail("output", "");
        return exercise;
    }

    const TomlReader& top_;
    const fs::path& kernels_;
    const std::vector<ViewName>& views_;
    Lesson lesson_;
    Numbers numbers_;
};

}  // namespace

Lesson load_lesson(const fs::path& file, const fs::path& kernels, const std::vector<ViewName>& views) {
    const toml::table document = parse_toml(file);
    const TomlReader top(document);
    Lesson lesson = LessonReader(top, kernels, views).run();
    lesson.file = file;
    return lesson;
}

}  // namespace warplens
