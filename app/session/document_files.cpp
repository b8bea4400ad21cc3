#include "session/document_files.h"

#include "base/files.h"
#include "base/text_file.h"
#include "formats/lesson_library.h"
#include "platform/paths.h"

namespace warplens {

namespace {

namespace fs = std::filesystem;

Document document_of(const Scene& scene) {
    Document document =
        scene.lesson
            ? open_variant(scene.lesson, scene.variant)
            : open_code({.file_name = scene.code.file_name, .text = scene.code.text, .headers = scene.code.headers});
    set_source(document, scene.code.text);
    document.kernel = scene.code.kernel;
    document.defines = scene.code.defines;

    if (scene.grid) set_grid(document, *scene.grid);
    if (scene.block) set_block(document, *scene.block);
    document.fit = scene.fit;
    document.shared_bytes = scene.shared_bytes;
    document.schedule = scene.schedule;
    document.max_steps = scene.max_steps;
    document.edits = scene.edits;

    for (const auto& [name, value] : scene.numbers) document.numbers[name] = value;
    document.arguments = scene.arguments;
    document.guessed = scene.guessed;
    document.picture = scene.picture;
    document.select = scene.select;
    document.view = scene.view;
    return document;
}

}  // namespace

Document open_target(const std::string& target, Hardware hardware) {
    const fs::path path(target);
    const std::string ending = lower_case(path.extension().string());
    if (ending.empty()) return open_variant(lesson_named(target), 0, hardware);

    Document document =
        ending == ".toml"
            ? document_of(load_scene(path))
            : open_code({.file_name = path.filename().string(), .text = read_text(path, limits::source_bytes)},
                        fs::absolute(path).parent_path());
    document.file = fs::absolute(path);
    document.hardware = hardware;
    return document;
}

Document open_template(Hardware hardware) {
    return open_code({.file_name = "your_kernel.cu", .text = read_file(platform::data_path("kernels/your_kernel.cu"))},
                     {}, hardware);
}

Scene scene_of(const Document& document) {
    Scene scene{.lesson = document.lesson(),
                .code = code_of(document),
                .fit = document.fit,
                .shared_bytes = document.shared_bytes,
                .schedule = document.schedule,
                .max_steps = document.max_steps,
                .edits = document.edits,
                .numbers = document.numbers,
                .arguments = document.arguments,
                .guessed = document.guessed,
                .picture = document.picture,
                .select = document.select,
                .view = document.view};
    if (scene.lesson) scene.variant = std::get<LessonSource>(document.source).variant;
    scene.code.kernel = document.kernel;
    scene.code.defines = document.defines;
    if (!document.open_grid) scene.grid = launch_of(document).grid;
    if (!document.open_block) scene.block = document.block;
    return scene;
}

}  // namespace warplens
