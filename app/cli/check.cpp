#include "cli/commands.h"
#include "cli/print.h"
#include "cli/reports/grade_report.h"
#include "formats/answer_file.h"
#include "formats/lessons/lesson_library.h"
#include "formats/preferences.h"

namespace warplens::cli {
namespace {

Grade grade_file(const Options& options, const LessonPtr& exercise) try {
    Launcher launcher(BackendChoice::emulator);
    return grade(launcher, exercise, read_answer(options.answer, *exercise));
} catch (const InputError& error) {
    if (options.json) print_out("{}", grade_json(*exercise, report_of(error)));
    throw;
}

}  // namespace

int check_command(const Options& options) {
    if (!options.output.empty()) throw InputError(tr("-o is for a folder of answers"));
    if (options.by_student)
        throw InputError(
            tr("--by-student needs a folder with a folder for each student, and {} is none", options.answer));
    const LessonPtr exercise = exercise_named(options.target);
    const Grade result = grade_file(options, exercise);
    if (options.json) {
        print_out("{}", grade_json(*exercise, report_of(result)));
    } else if (result.passed()) {
        print_out("{}\n", tr("Passed: all {} launches are right and clean.", result.launches));
    } else {
        print_out("{}\n  {}\n", tr("Not yet. The smallest launch that fails is {}.", result.launch), result.reason);
        if (result.finding && !result.finding->fix.empty()) print_out("  {}\n", result.finding->fix);
    }
    if (!options.json && !result.unchecked.empty()) print_out("{}\n", result.unchecked);
    try {
        if (result.passed()) note_passed(exercise->id);
    } catch (const InputError& error) {
        print_to(stderr, "warplens: {}\n", tr("Your progress is not kept: {}.", error.message));
    }
    return result.passed() ? exit_clean : exit_finding;
}

}  // namespace warplens::cli
