#include "session/document_files.h"

#include "base/files.h"
#include "formats/lessons/lesson_library.h"
#include "formats/source_file.h"
#include "platform/paths.h"
#include "session/program/project_document.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

Document document_of(const Scene& scene) {
    Document document = scene.lesson ? open_variant(scene.lesson, scene.variant) : open_code(scene.code);
    if (scene.project) document = open_in_project(scene.project, scene.name_in_project);
    static_cast<Choices&>(document) = scene;
    set_source(document, scene.code.text);
    return document;
}

}  // namespace

Document open_target(const std::string& target, const Hardware& hardware) {
    const fs::path path(target);
    const std::string ending = extension_of(path);
    if (std::error_code ignored;
        fs::is_directory(path, ignored) && std::ranges::count(all_lessons(), target, &Lesson::id) == 0)
        return open_project({{fs::absolute(path)}}, hardware);
    if (ending.empty()) return open_variant(lesson_named(target), 0, hardware);

    Document document = ending == ".toml" ? document_of(load_scene(path))
                                          : open_code(read_source(path), fs::absolute(path).parent_path());
    document.file = fs::absolute(path);
    document.hardware = hardware;
    return document;
}

Document open_template(const Hardware& hardware) {
    return open_code({.file_name = "your_kernel.cu", .text = read_file(platform::data_path("kernels/your_kernel.cu"))},
                     {}, hardware);
}

Scene scene_of(const Document& document) {
    Scene scene{document, document.lesson(), 0, code_of(document)};
    if (scene.lesson) scene.variant = std::get<LessonSource>(document.source).variant;
    if (document.project() != nullptr) {
        scene.project = std::make_shared<const Project>(with_edits(document));
        scene.name_in_project = open_file_name(document);
    }
    if (!document.open_grid) scene.grid = launch_of(document).grid;
    return scene;
}

}  // namespace warplens
