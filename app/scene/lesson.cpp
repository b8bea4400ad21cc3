#include "scene/lesson.h"

#include <fmt/format.h>

#include <set>

#include "compile/includes.h"
#include "model/words.h"
#include "platform/platform.h"
#include "system/files.h"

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
    throw InputError(tr("there is no {} '{}'. {}", kind, id,
                        ids.empty() ? tr("Only lessons have them") : tr("Choose among {}", listed(ids))));
}

std::vector<LessonPtr> load_folder(const std::filesystem::path& folder, const std::filesystem::path& kernels) {
    std::set<std::filesystem::path> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".toml") files.insert(entry.path());
    }
    if (error) throw InputError(tr("cannot read {}: {}", folder.string(), error.message()));
    std::vector<LessonPtr> loaded;
    loaded.reserve(files.size());
    for (const auto& file : files) loaded.push_back(std::make_shared<Lesson>(load_lesson(file, kernels)));
    return loaded;
}

std::vector<LessonPtr>& registry() {
    static std::vector<LessonPtr> all = [] {
        std::vector<LessonPtr> both = built_in_lessons();
        both.insert(both.end(), built_in_exercises().begin(), built_in_exercises().end());
        return both;
    }();
    return all;
}

}  // namespace

size_t Lesson::variant_named(const std::string& name) const {
    return index_of(variants, name, "variant");
}

const Preset& Lesson::preset_named(const std::string& name) const {
    return presets[index_of(presets, name, "preset")];
}

const std::vector<LessonPtr>& built_in_lessons() {
    static const std::vector<LessonPtr> lessons =
        load_folder(platform::data_path("assets/lessons"), platform::data_path("kernels"));
    return lessons;
}

const std::vector<LessonPtr>& built_in_exercises() {
    static const std::vector<LessonPtr> exercises =
        load_folder(platform::data_path("assets/exercises"), platform::data_path("kernels"));
    return exercises;
}

const std::vector<LessonPtr>& all_lessons() {
    return registry();
}

std::vector<LessonPtr> add_lessons(const std::filesystem::path& folder) {
    static std::map<std::filesystem::path, std::vector<LessonPtr>> added;
    const std::vector<LessonPtr> fresh = load_folder(folder, folder);
    if (fresh.empty()) throw InputError(tr("{} holds no lesson: each is a .toml file", folder.string()));
    std::vector<LessonPtr>& before = added[std::filesystem::weakly_canonical(folder)];
    std::vector<LessonPtr> all = registry();
    std::erase_if(all, [&](const LessonPtr& lesson) { return std::ranges::count(before, lesson) > 0; });
    for (const LessonPtr& lesson : fresh) {
        if (std::ranges::count(all, lesson->id, &Lesson::id) > 0)
            throw InputError(tr("{} has a lesson with the id '{}', which is taken", folder.string(), lesson->id));
        all.push_back(lesson);
    }
    registry() = all;
    return before = fresh;
}

LessonPtr lesson_named(const std::string& id) {
    std::vector<std::string> ids;
    for (const LessonPtr& lesson : all_lessons()) {
        if (lesson->id == id) return lesson;
        if (!lesson->exercise) ids.push_back(lesson->id);
    }
    throw InputError(tr("there is no lesson '{}'. Give a .cu file, a .toml scene, or one of {}", id, listed(ids)));
}

LessonPtr own_lesson(Code code, const std::filesystem::path& folder) {
    if (!folder.empty()) gather_headers(code, folder);
    return std::make_shared<Lesson>(
        Lesson{.title = phrase("Your kernel"), .folder = folder, .variants = {{.code = std::move(code)}}});
}

LessonPtr template_lesson() {
    static const LessonPtr lesson = own_lesson(
        {.file_name = "your_kernel.cu", .text = read_file(platform::data_path("kernels/your_kernel.cu"))}, "");
    return lesson;
}

}  // namespace warplens
