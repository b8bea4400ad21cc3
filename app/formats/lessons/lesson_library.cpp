#include "formats/lessons/lesson_library.h"

#include "base/files.h"
#include "platform/paths.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

std::vector<LessonPtr> load_folder(const fs::path& folder, const fs::path& kernels,
                                   const std::vector<ViewName>& views = {}) {
    std::set<fs::path> files;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        // Hidden files include the ._NAME that a Mac puts beside each file on another disk.
        if (extension_of(entry.path()) == ".toml" && !entry.path().filename().string().starts_with('.'))
            files.insert(entry.path());
    }
    if (error) throw InputError(tr("cannot read {}: {}", folder.string(), error.message()));

    std::vector<LessonPtr> loaded;
    loaded.reserve(files.size());
    for (const auto& file : files) loaded.push_back(std::make_shared<Lesson>(load_lesson(file, kernels, views)));
    return loaded;
}

std::vector<LessonPtr> built_ins() {
    std::vector<LessonPtr> both = built_in_lessons();
    both.insert(both.end(), built_in_exercises().begin(), built_in_exercises().end());
    return both;
}

std::vector<LessonPtr>& registry() {
    static std::vector<LessonPtr> all = built_ins();
    return all;
}

/// The ids of the first release. A lecturer may have used any other before we did, and their lesson must still open.
bool is_reserved(const std::string& id) {
    static const std::set<std::string> reserved{
        "vector-add",  "host-device", "async-errors", "grid-stride", "brighten",  "volume",      "hardware",
        "coalescing",  "stencil",     "blur",         "atomics",     "transfers", "ray-tracing", "first-index",
        "scale-add",   "reverse",     "any-grid",     "differences", "negative",  "transpose",   "third-dimension",
        "count-evens", "histogram",   "halo",         "halo-2d",     "block-sum"};
    return reserved.contains(id);
}

}  // namespace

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

bool is_built_in(const LessonPtr& lesson) {
    return std::ranges::count(built_ins(), lesson) > 0;
}

const std::vector<LessonPtr>& all_lessons() {
    return registry();
}

std::vector<LessonPtr> add_lessons(const fs::path& folder, const std::vector<ViewName>& views) {
    static std::map<fs::path, std::vector<LessonPtr>> added;
    std::vector<LessonPtr> fresh = load_folder(folder, folder, views);
    if (fresh.empty()) throw InputError(tr("{} holds no lesson: each is a .toml file", folder.string()));

    std::vector<LessonPtr>& before = added[fs::weakly_canonical(folder)];
    std::vector<LessonPtr> lecturers;
    std::ranges::copy_if(registry(), std::back_inserter(lecturers), [&](const LessonPtr& lesson) {
        return !is_built_in(lesson) && std::ranges::count(before, lesson) == 0;
    });
    lecturers.insert(lecturers.end(), fresh.begin(), fresh.end());

    std::vector<LessonPtr> all = built_ins();
    std::erase_if(all, [&](const LessonPtr& ours) {
        return !is_reserved(ours->id) && std::ranges::count(lecturers, ours->id, &Lesson::id) > 0;
    });
    for (const LessonPtr& lesson : lecturers) {
        if (std::ranges::count(all, lesson->id, &Lesson::id) > 0)
            throw InputError(tr("{} has a lesson with the id '{}', which is taken", folder.string(), lesson->id));
        all.push_back(lesson);
    }
    registry() = all;
    before = fresh;
    return fresh;
}

LessonPtr lesson_named(const std::string& id) {
    std::vector<std::string> ids;
    for (const LessonPtr& lesson : all_lessons()) {
        if (lesson->id == id) return lesson;
        if (!lesson->exercise) ids.push_back(lesson->id);
    }
    throw InputError(tr("there is no lesson '{}'. Give a .cu file, a .toml scene, or one of {}", id, listed(ids)));
}

LessonPtr exercise_named(const std::string& id) {
    std::vector<std::string> ids;
    for (const LessonPtr& lesson : all_lessons()) {
        if (lesson->exercise && lesson->id == id) return lesson;
        if (lesson->exercise) ids.push_back(lesson->id);
    }
    throw InputError(tr("there is no exercise '{}'. Choose among {}", id, listed(ids)));
}

}  // namespace warplens
