#include "scene/scene_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "model/limits.h"
#include "model/words.h"
#include "scene/base64.h"
#include "scene/image_file.h"
#include "scene/specs.h"
#include "scene/toml_reader.h"
#include "system/files.h"
#include "system/text_file.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

constexpr i64 format = 1;

toml::array as_array(Dim3 size) {
    return toml::array{size.x, size.y, size.z};
}

template <class Map>
toml::table as_table(const Map& entries) {
    toml::table table;
    for (const auto& [name, value] : entries) table.insert(name, value);
    return table;
}

toml::table launch_table(const Setup& setup) {
    toml::table launch{{"fit", fit_names[static_cast<size_t>(setup.fit)]},
                       {"order", order_names[static_cast<size_t>(setup.schedule.order)]},
                       {"seed", setup.schedule.seed}};
    if (!setup.open_grid) launch.insert("grid", as_array(launch_of(setup).grid));
    if (!setup.open_block) launch.insert("block", as_array(setup.block));
    if (setup.shared_bytes) launch.insert("shared", *setup.shared_bytes);
    if (setup.max_steps) launch.insert("max_steps", static_cast<i64>(std::min<u64>(*setup.max_steps, u64{1} << 62)));
    for (const auto& [key, lines] : {std::pair{"leave_out", setup.edits.left_out}, {"reverse", setup.edits.reversed}}) {
        toml::array numbers;
        for (const int line : lines) numbers.push_back(line);
        if (setup.code().host) launch.insert(key, numbers);
    }
    return launch;
}

toml::table view_table(const SavedScene& scene) {
    const ViewSettings& view = scene.view;
    toml::table table{{"colour", colour_names[static_cast<size_t>(view.colour)]},
                      {"tint", view.tint_image},
                      {"before", view.show_before},
                      {"select", scene.setup.select}};
    if (view.thread) table.insert("thread", *view.thread);
    if (view.zoom) table.insert("camera", toml::table{{"zoom", *view.zoom}, {"x", view.x}, {"y", view.y}});
    return table;
}

/// Code stays readable, line by line, unless it holds something that toml++ would then write wrongly.
std::string as_text(const toml::table& table) {
    using Flags = toml::format_flags;
    const auto written = [&](Flags flags) {
        std::ostringstream text;
        text << toml::toml_formatter(table, flags | Flags::allow_unicode_strings);
        return text.str();
    };
    const auto reads_back = [&](const std::string& text) {
        try {
            return toml::parse(text) == table;
        } catch (const toml::parse_error&) {
            return false;
        }
    };
    const std::string readable =
        written(Flags::allow_multi_line_strings | Flags::allow_literal_strings | Flags::allow_real_tabs_in_strings);
    return reads_back(readable) ? readable : written(Flags::none);
}

Setup read_code(const TomlReader& top, const fs::path& file) {
    const TomlReader table = top.table("code");
    Code code{.file_name = fs::path(table.text("name")).filename().string(), .text = decode_text(table.text("text"))};
    if (code.file_name.empty()) table.fail("name", tr("must name a file"));
    for (const std::string& name : table.table("headers").keys())
        code.headers[name] = table.table("headers").text(name);
    Setup setup = open_variant(own_lesson(code, ""), 0);
    top.blame("lesson", [&] {
        const LessonPtr lesson = lesson_named(top.text("lesson"));
        setup = open_variant(lesson, lesson->variant_named(top.text("variant")));
        set_source(setup, code.text);
    });
    setup.file = fs::absolute(file);
    setup.kernel = table.text("kernel", "");
    for (const std::string& name : table.table("defines").keys())
        setup.defines[name] = table.table("defines").text(name);
    return setup;
}

void read_launch(const TomlReader& table, Setup& setup) {
    const auto whole = [&](const char* key) {
        return static_cast<u32>(parse_value(Scalar::u32, std::to_string(table.number(key))));
    };
    table.blame("grid", [&] { set_grid(setup, parse_dimensions(joined(table.texts("grid"), ","))); });
    table.blame("block", [&] { set_block(setup, parse_dimensions(joined(table.texts("block"), ","))); });
    table.blame("shared", [&] { setup.shared_bytes = whole("shared"); });
    table.blame("seed", [&] { setup.schedule.seed = whole("seed"); });
    table.blame("max_steps",
                [&] { setup.max_steps = parse_value(Scalar::u64, std::to_string(table.number("max_steps"))); });
    setup.fit = static_cast<Fit>(table.choice("fit", fit_names, 0));
    setup.edits = {table.lines("leave_out"), table.lines("reverse")};
    setup.schedule.order = static_cast<WarpOrder>(table.choice("order", order_names, 0));
}

ViewSettings read_view(const TomlReader& table, Setup& setup) {
    ViewSettings view{.colour = static_cast<ColourBy>(table.choice("colour", colour_names, 0)),
                      .tint_image = table.flag("tint"),
                      .show_before = table.flag("before")};
    setup.select = table.text("select", "");
    table.blame("select", [&] {
        return setup.select.empty() ? 0 : parse_value(Scalar::i64, parse_assignment(setup.select, ':').second);
    });
    if (table.has("thread")) view.thread = static_cast<ThreadId>(table.number("thread"));
    if (!table.has("camera")) return view;
    const TomlReader camera = table.table("camera");
    view.zoom = std::clamp(camera.real("zoom"), 1e-3, 1e9);
    view.x = camera.real("x");
    view.y = camera.real("y");
    return view;
}

}  // namespace

void save_scene(const fs::path& file, const SavedScene& scene) {
    const Setup& setup = scene.setup;
    const Code code = code_of(setup);
    toml::table arguments;
    for (const auto& [name, argument] : setup.arguments) arguments.insert(name, format_argument(argument));
    toml::table top{{"format", format},
                    {"launch", launch_table(setup)},
                    {"numbers", as_table(setup.numbers)},
                    {"arguments", arguments},
                    {"view", view_table(scene)},
                    {"code", toml::table{{"name", code.file_name},
                                         {"kernel", setup.kernel},
                                         {"text", code.text},
                                         {"defines", as_table(setup.defines)},
                                         {"headers", as_table(code.headers)}}}};
    if (!setup.lesson->id.empty()) {
        top.insert("lesson", setup.lesson->id);
        top.insert("variant", setup.code().id);
    }
    toml::array guessed;
    for (const std::string& name : setup.guessed) guessed.push_back(name);
    if (!guessed.empty()) top.insert("guessed", guessed);
    if (setup.picture) top.insert("picture", toml::table{{"png", to_base64(encode_png(*setup.picture))}});

    // The last line shows that the file is whole: TOML that is cut short often still parses.
    write_file(file, "# A warplens scene.\n" + as_text(top) + "\n\n[end]\n", true);
}

SavedScene load_scene(const fs::path& file) {
    const toml::table document = parse_toml(file);
    const TomlReader top(document);
    if (top.number("format") > format) {
        throw InputError(tr("{} is in scene format {}, from a newer warplens. This one reads format {}: update it",
                            file.string(), top.number("format"), format));
    }
    if (top.number("format") < 1) top.fail("format", tr("must be at least 1"));
    if (!top.has("end")) throw InputError(tr("{} is cut short: a scene's last line is [end]", file.string()));
    SavedScene scene{read_code(top, file)};
    Setup& setup = scene.setup;
    top.blame("picture", [&] {
        setup.picture = std::make_shared<Image>(decode_image(from_base64(top.table("picture").text("png"))));
    });
    const TomlReader numbers = top.table("numbers");
    for (const std::string& name : numbers.keys())
        numbers.blame(name, [&] { set_argument(setup, name, std::to_string(numbers.number(name))); });
    const TomlReader arguments = top.table("arguments");
    for (const std::string& name : arguments.keys())
        arguments.blame(name, [&] { set_argument(setup, name, parse_argument(arguments.text(name))); });
    for (const std::string& name : top.texts("guessed")) setup.guessed.insert(name);
    read_launch(top.table("launch"), setup);
    scene.view = read_view(top.table("view"), setup);
    return scene;
}

SavedScene open_target(const std::string& target, Hardware hardware) {
    const fs::path path(target);
    const std::string ending = lower_case(path.extension().string());
    SavedScene scene;
    if (ending == ".toml") {
        scene = load_scene(path);
    } else if (!ending.empty()) {
        scene.setup = open_variant(
            own_lesson({.file_name = path.filename().string(), .text = read_text(path, limits::source_bytes)},
                       fs::absolute(path).parent_path()),
            0);
        scene.setup.file = fs::absolute(path);
    } else {
        scene.setup = open_variant(lesson_named(target), 0, hardware);
        scene.view.colour = scene.setup.lesson->colour;
    }
    scene.setup.hardware = hardware;
    scene.setup.hardware = hardware;
    return scene;
}

}  // namespace warplens
