#include "scene/lesson.h"

#include <fmt/format.h>

#include <set>

#include "compile/includes.h"
#include "model/words.h"
#include "system/files.h"
#include "platform/platform.h"

namespace warplens {
namespace {

template <class Item>
size_t index_of(const std::vector<Item>& items, const std::string& id, std::string_view kind) {
    std::vector<std::string> ids;
    for (const Item& item : items) {
        if (item.id == id) return ids.size();
        ids.push_back(item.id);
    }
    std::erase(ids, "");
    throw InputError(fmt::format("there is no {} '{}'. {}", kind, id,
                                 ids.empty() ? "Only lessons have them" : "Choose among " + listed(ids)));
}

}  // namespace

size_t Lesson::variant_named(const std::string& name) const {
    return index_of(variants, name, "variant");
}

const Preset& Lesson::preset_named(const std::string& name) const {
    return presets[index_of(presets, name, "preset")];
}

const std::vector<LessonPtr>& built_in_lessons() {
    static const std::vector<LessonPtr> lessons = [] {
        std::set<std::filesystem::path> files;
        for (const auto& entry : std::filesystem::directory_iterator(platform::data_path("assets/lessons"))) {
            if (entry.path().extension() == ".toml") files.insert(entry.path());
        }
        std::vector<LessonPtr> loaded;
        loaded.reserve(files.size());
        for (const auto& file : files)
            loaded.push_back(std::make_shared<Lesson>(load_lesson(file, platform::data_path("kernels"))));
        return loaded;
    }();
    return lessons;
}

LessonPtr lesson_named(const std::string& id) {
    std::vector<std::string> ids;
    for (const LessonPtr& lesson : built_in_lessons()) {
        if (lesson->id == id) return lesson;
        ids.push_back(lesson->id);
    }
    throw InputError(
        fmt::format("there is no lesson '{}'. Give a .cu file, a .toml scene, or one of {}", id, listed(ids)));
}

LessonPtr own_lesson(Code code, const std::filesystem::path& folder) {
    if (!folder.empty()) gather_headers(code, folder);
    return std::make_shared<Lesson>(
        Lesson{.title = "Your kernel", .folder = folder, .variants = {{.code = std::move(code)}}});
}

LessonPtr template_lesson() {
    static const LessonPtr lesson = own_lesson(
        {.file_name = "your_kernel.cu", .text = read_file(platform::data_path("kernels/your_kernel.cu"))}, "");
    return lesson;
}

}  // namespace warplens
