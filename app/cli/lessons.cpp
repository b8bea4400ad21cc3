#include "cli/commands.h"
#include "cli/print.h"
#include "formats/lessons/lesson_library.h"
#include "session/whole_lessons/whole_lessons.h"

namespace warplens::cli {
namespace {

/// The folders that were given, or with none the built-in lessons.
int verify(const Options& options) {
    Pipeline pipeline(BackendChoice::emulator);
    bool sound = true;
    for (const LessonPtr& lesson : all_lessons()) {
        if (!options.lesson_folders.empty() && is_built_in(lesson)) continue;
        const std::vector<std::string> mistakes = verify_lesson(pipeline, lesson);
        print_out("{}\n", mistakes.empty() ? tr("{}: as expected", lesson->id).str() : joined(mistakes, "\n"));
        sound = sound && mistakes.empty();
    }
    return sound ? exit_clean : exit_finding;
}

}  // namespace

int lessons_command(const Options& options) {
    if (options.verify) return verify(options);
    for (const LessonPtr& lesson : all_lessons()) {
        if (lesson->exercise) continue;
        std::vector<std::string> variants;
        for (const Variant& variant : lesson->variants) variants.push_back(variant.id);
        print_out("{:<12} {} {}\n", lesson->id, translated(lesson->about), tr("Variants: {}", joined(variants, ", ")));
    }
    return exit_clean;
}

}  // namespace warplens::cli
