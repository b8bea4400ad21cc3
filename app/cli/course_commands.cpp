#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "course/extras.h"
#include "course/grading.h"
#include "model/words.h"
#include "scene/preferences.h"
#include "system/text_file.h"

namespace warplens::cli {
namespace {

int verify(const Options& options) {
    Engine engine(BackendChoice::emulator);
    Lab lab(engine);
    const size_t built_in = built_in_lessons().size() + built_in_exercises().size();
    const auto lessons = std::span(all_lessons()).subspan(options.lesson_folders.empty() ? 0 : built_in);
    bool sound = true;
    for (const LessonPtr& lesson : lessons) {
        const std::vector<std::string> mistakes = verify_lesson(lab, lesson);
        fmt::print("{}\n", mistakes.empty() ? tr("{}: as expected", lesson->id) : joined(mistakes, "\n"));
        sound = sound && mistakes.empty();
    }
    return sound ? exit_clean : exit_finding;
}

LessonPtr exercise_named(const std::string& id) {
    std::vector<std::string> ids;
    for (const LessonPtr& lesson : all_lessons()) {
        if (lesson->exercise && lesson->id == id) return lesson;
        if (lesson->exercise) ids.push_back(lesson->id);
    }
    throw InputError(tr("there is no exercise '{}'. Choose among {}", id, listed(ids)));
}

}  // namespace

int lessons_command(const Options& options) {
    if (options.verify) return verify(options);
    for (const LessonPtr& lesson : all_lessons()) {
        std::vector<std::string> variants;
        for (const Variant& variant : lesson->variants) variants.push_back(variant.id);
        if (!lesson->exercise)
            fmt::print("{:<12} {} {}\n", lesson->id, translated(lesson->about),
                       tr("Variants: {}", joined(variants, ", ")));
    }
    return exit_clean;
}

int exercises_command(const Options& options) {
    if (!options.target.empty()) {
        const LessonPtr lesson = exercise_named(options.target);
        const Exercise& exercise = lesson->exercise.value();
        fmt::print("// {}\n", translated(exercise.task));
        for (size_t hint = 0; hint < std::min(options.hints, exercise.hints.size()); ++hint)
            fmt::print("// {}\n", tr("Hint: {}", translated(exercise.hints[hint])));
        fmt::print("{}", lesson->variants[0].code.text);
        return exit_clean;
    }
    const std::set<std::string> passed = load_progress();
    for (const LessonPtr& lesson : all_lessons()) {
        if (lesson->exercise)
            fmt::print("{:<16} [{}] {}\n", lesson->id, passed.contains(lesson->id) ? "x" : " ",
                       translated(lesson->about));
    }
    return exit_clean;
}

int check_command(const Options& options) {
    const LessonPtr exercise = exercise_named(options.target);
    Engine engine(BackendChoice::emulator);
    const Grade result = grade(engine, exercise, read_text(options.answer, limits::source_bytes));
    if (options.json) {
        using Json = nlohmann::ordered_json;
        const Json failure{
            {"launch", result.launch},
            {"kind", result.finding ? id_of(result.finding->kind) : "traffic"},
            {"line", result.finding && result.finding->line() > 0 ? Json(result.finding->line()) : Json()},
            {"message", result.reason}};
        const Json report{{"format", 1},
                          {"exercise", exercise->id},
                          {"passed", result.passed()},
                          {"launches", result.launches},
                          {"failure", result.passed() ? Json() : failure}};
        fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
    } else if (result.passed()) {
        fmt::print("{}\n", tr("Passed: all {} launches are right and clean.", result.launches));
    } else {
        fmt::print("{}\n  {}\n", tr("Not yet. The smallest launch that fails is {}.", result.launch), result.reason);
        if (result.finding) fmt::print("  {}\n", result.finding->fix);
    }
    try {
        if (result.passed()) note_passed(exercise->id);
    } catch (const InputError& error) {
        fmt::print(stderr, "warplens: {}\n", tr("Your progress is not kept: {}.", error.what()));
    }
    return result.passed() ? exit_clean : exit_finding;
}

}  // namespace warplens::cli
