#include "cli/commands.h"
#include "cli/print.h"
#include "course/grading.h"
#include "formats/lessons/hand_out.h"
#include "formats/lessons/lesson_library.h"
#include "formats/preferences.h"

namespace warplens::cli {

int exercises_command(const Options& options) {
    if (!options.hand_out.empty()) {
        Launcher launcher(BackendChoice::emulator);
        const std::string id = hand_out(launcher, exercise_named(options.target), options.hand_out);
        print_out("{}\n  warplens --lessons {} {}\n",
                  tr("It is handed out, without its reference. Learners open it with:"), options.hand_out, id);
        return exit_clean;
    }
    if (!options.target.empty()) {
        const LessonPtr lesson = exercise_named(options.target);
        const Exercise& exercise = lesson->exercise.value();
        print_out("// {}\n// {}\n", translated(exercise.task), demands_of(*lesson));
        for (size_t hint = 0; hint < std::min(options.hints, exercise.hints.size()); ++hint)
            print_out("// {}\n", tr("Hint: {}", translated(exercise.hints[hint])));
        print_out("{}", lesson->variants[0].code.text);
        return exit_clean;
    }
    const std::set<std::string> passed = load_progress();
    for (const LessonPtr& lesson : all_lessons()) {
        if (lesson->exercise)
            print_out("{:<19} [{}] {}\n", lesson->id, passed.contains(lesson->id) ? "x" : " ",
                      translated(lesson->about));
    }
    return exit_clean;
}

}  // namespace warplens::cli
