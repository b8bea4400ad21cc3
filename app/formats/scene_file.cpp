#include "formats/scene_file.h"

#include <sstream>

#include "base/text_file.h"
#include "core/inputs/notation.h"
#include "formats/base64.h"
#include "formats/lessons/lesson_library.h"
#include "formats/outputs.h"
#include "formats/pictures/image_file.h"
#include "formats/toml/toml_reader.h"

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

template <class Set>
toml::array as_list(const Set& items) {
    toml::array list;
    for (const auto& item : items) list.push_back(item);
    return list;
}

toml::table launch_table(const Scene& scene) {
    constexpr u64 most_steps = u64{1} << 62;  // TOML's integers are signed.
    toml::table launch{{"fit", name_in(fit_names, scene.fit)},
                       {"order", name_in(order_names, scene.schedule.order)},
                       {"seed", scene.schedule.seed}};
    if (!scene.open_grid) launch.insert("grid", as_array(scene.grid));
    if (!scene.open_block) launch.insert("block", as_array(scene.block));
    if (scene.shared_bytes) launch.insert("shared", *scene.shared_bytes);
    if (scene.max_steps) launch.insert("max_steps", static_cast<i64>(std::min(*scene.max_steps, most_steps)));
    if (scene.lesson && scene.lesson->variants[scene.variant].host) {
        launch.insert("leave_out", as_list(scene.edits.left_out));
        launch.insert("reverse", as_list(scene.edits.reversed));
    }
    return launch;
}

toml::table view_table(const Scene& scene) {
    const ViewSettings& view = scene.view;
    const Camera& camera = view.camera;
    toml::table table{{"colour", name_in(colour_names, view.colour)},
                      {"tint", view.tint_image},
                      {"before", view.show_before},
                      {"cells", name_in(cell_label_names, view.options.cells)},
                      {"memory", view.options.shows_memory},
                      {"whole_array", view.options.whole_array},
                      {"select", scene.select}};
    if (!view.options.view.empty()) table.insert("id", view.options.view);
    if (!view.options.beside.empty()) table.insert("beside", view.options.beside);
    if (view.thread) table.insert("thread", *view.thread);
    if (camera.zoom) table.insert("camera", toml::table{{"zoom", *camera.zoom}, {"x", camera.x}, {"y", camera.y}});
    return table;
}

toml::table project_table(const Scene& scene) {
    toml::array files;
    for (const Project::File& file : scene.project->files) {
        toml::table entry{{"name", file.name}, {"source", file.is_source}};
        if (file.name != scene.name_in_project) entry.insert("text", file.text);
        files.push_back(std::move(entry));
    }
    return toml::table{
        {"open", scene.name_in_project}, {"include", as_list(scene.project->include_folders)}, {"file", files}};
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

void read_code(const TomlReader& table, Scene& scene) {
    Code& code = scene.code;
    code = {.file_name = fs::path(table.text("name")).filename().string(),
            .text = with_plain_newlines(table.text("text"))};
    scene.kernel = table.text("kernel", "");
    scene.reference = table.text("reference", "");
    if (code.file_name.empty()) table.fail("name", tr("must name a file"));
    for (const std::string& name : table.table("headers").keys())
        code.headers[name] = table.table("headers").text(name);
    for (const std::string& name : table.table("defines").keys())
        scene.defines[name] = table.table("defines").text(name);
}

void read_project_table(const TomlReader& table, Scene& scene) {
    const Message must_stay_inside = tr("must be a path inside the project, with no ..");
    scene.name_in_project = table.text("open");
    Project project{.include_folders = table.texts("include")};
    if (!std::ranges::all_of(project.include_folders, is_inside_root)) table.fail("include", must_stay_inside);
    for (const TomlReader& file : table.tables("file")) {
        const std::string name = file.text("name");
        if (!is_inside_root(name) || !fs::path(name).has_filename()) file.fail("name", must_stay_inside);
        project.files.push_back(
            {name, name == scene.name_in_project ? scene.code.text : with_plain_newlines(file.text("text")),
             file.flag("source")});
    }
    if (project.file(scene.name_in_project) == nullptr) table.fail("open", tr("must name a file"));
    if (!project.files.front().is_source) table.fail("file", tr("must start with a source file"));
    scene.project = std::make_shared<const Project>(std::move(project));
}

void read_arguments(const TomlReader& top, Scene& scene) {
    // Either table may give one of the lesson's numbers.
    const auto set = [&](const std::string& name, const Argument& argument) {
        const LessonNumber* number = scene.lesson ? scene.lesson->number_named(name) : nullptr;
        if (number != nullptr && std::holds_alternative<std::string>(argument)) {
            scene.numbers[name] = parse_number(*number, std::get<std::string>(argument));
        } else {
            scene.arguments[name] = argument;
        }
    };
    const TomlReader numbers = top.table("numbers");
    for (const std::string& name : numbers.keys())
        numbers.blame(name, [&] { set(name, std::to_string(numbers.number(name))); });
    const TomlReader arguments = top.table("arguments");
    for (const std::string& name : arguments.keys())
        arguments.blame(name, [&] { set(name, parse_argument(arguments.text(name))); });
    for (const std::string& name : top.texts("guessed")) scene.guessed.insert(name);
}

void read_launch(const TomlReader& table, Scene& scene) {
    const auto whole = [&](const char* key, Scalar type) {
        return parse_value(type, std::to_string(table.number(key)));
    };
    scene.open_grid = !scene.lesson && !table.has("grid");
    scene.open_block = !scene.lesson && !table.has("block");
    table.blame("grid", [&] { scene.grid = parse_dimensions(joined(table.texts("grid"), ",")); });
    table.blame("block", [&] { scene.block = parse_dimensions(joined(table.texts("block"), ",")); });
    table.blame("shared", [&] { scene.shared_bytes = static_cast<u32>(whole("shared", Scalar::u32)); });
    table.blame("seed", [&] { scene.schedule.seed = static_cast<u32>(whole("seed", Scalar::u32)); });
    table.blame("max_steps", [&] { scene.max_steps = whole("max_steps", Scalar::u64); });
    scene.fit = table.choice("fit", fit_names);
    scene.edits = {table.lines("leave_out"), table.lines("reverse")};
    scene.schedule.order = table.choice("order", order_names);
}

void read_view(const TomlReader& table, Scene& scene) {
    scene.view = {.colour = table.choice("colour", colour_names),
                  .tint_image = table.flag("tint"),
                  .show_before = table.flag("before")};
    // In a scene without the key, a camera can only be that of the whole array.
    const bool whole_array = table.has("whole_array") ? table.flag("whole_array") : table.has("camera");
    scene.view.options = {table.choice("cells", cell_label_names), table.flag("memory"), whole_array,
                          table.text("id", ""), table.text("beside", "")};
    scene.select = table.text("select", "");
    table.blame("select", [&] {
        if (!scene.select.empty()) parse_element(scene.select);
    });
    if (table.has("thread")) scene.view.thread = static_cast<ThreadId>(table.number("thread"));
    if (!table.has("camera")) return;
    const TomlReader camera = table.table("camera");
    scene.view.camera = {std::clamp(camera.real("zoom"), 1e-3, 1e9), camera.real("x"), camera.real("y")};
}

/// Throws InputError unless the file is a scene, whole, and in a format that we know.
toml::table parse_scene(const fs::path& file) {
    toml::table document = parse_toml(file);
    const TomlReader top(document);
    if (top.has("title") && top.has("variant") && !top.has("code"))
        throw InputError(
            tr("{} is a lesson, and no scene. Load its folder with --lessons, and name the lesson by its id",
               file.string()));
    if (top.number("format") > format) {
        throw InputError(tr("{} is in scene format {}, from a newer warplens. This one reads format {}: update it",
                            file.string(), top.number("format"), format));
    }
    if (top.number("format") < 1) top.fail("format", tr("must be at least 1"));
    if (!top.has("end")) throw InputError(tr("{} is cut short: a scene's last line is [end]", file.string()));
    return document;
}

}  // namespace

void save_scene(const fs::path& file, const Scene& scene) {
    const Code& code = scene.code;
    toml::table arguments;
    for (const auto& [name, argument] : scene.arguments) arguments.insert(name, format_argument(argument));

    toml::table top{{"format", format},
                    {"launch", launch_table(scene)},
                    {"numbers", as_table(scene.numbers)},
                    {"arguments", arguments},
                    {"view", view_table(scene)},
                    {"code", toml::table{{"name", code.file_name},
                                         {"kernel", scene.kernel},
                                         {"text", code.text},
                                         {"defines", as_table(scene.defines)},
                                         {"headers", as_table(code.headers)}}}};
    if (scene.lesson) {
        top.insert("lesson", scene.lesson->id);
        top.insert("variant", scene.lesson->variants[scene.variant].id);
    }
    if (!scene.reference.empty()) top["code"].as_table()->insert("reference", scene.reference);
    if (scene.project) top.insert("project", project_table(scene));
    if (!scene.guessed.empty()) top.insert("guessed", as_list(scene.guessed));
    if (scene.picture) top.insert("picture", toml::table{{"png", to_base64(encode_png(*scene.picture))}});

    // The last line shows that the file is whole: TOML that is cut short often still parses.
    write_output(file, Output::scene, "# A warplens scene.\n" + as_text(top) + "\n\n[end]\n");
}

bool is_whole_scene(const fs::path& file) try {
    parse_scene(file);
    return true;
} catch (const InputError&) {
    return false;
}

Scene load_scene(const fs::path& file) {
    const toml::table document = parse_scene(file);
    const TomlReader top(document);
    Scene scene;
    read_code(top.table("code"), scene);
    if (top.has("project") && !top.has("lesson")) read_project_table(top.table("project"), scene);
    top.blame("lesson", [&] {
        scene.lesson = lesson_named(top.text("lesson"));
        scene.variant = scene.lesson->variant_named(top.text("variant"));
        static_cast<Sliders&>(scene) = opening_sliders(*scene.lesson, scene.lesson->variants[scene.variant]);
    });
    top.blame("picture", [&] {
        scene.picture = std::make_shared<Image>(decode_image(from_base64(top.table("picture").text("png"))));
    });
    read_arguments(top, scene);
    read_launch(top.table("launch"), scene);
    read_view(top.table("view"), scene);
    return scene;
}

}  // namespace warplens
