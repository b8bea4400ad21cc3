#include "cli/commands.h"
#include "cli/print.h"
#include "course/grading.h"
#include "formats/lessons/lesson_library.h"
#include "formats/preferences.h"
#include "formats/source_file.h"
#include "timing/timing_json.h"

namespace warplens::cli {
namespace {

void print_json(const Lesson& exercise, const Grade& result) {
    const std::optional<Finding>& finding = result.finding;
    const Json failure{{"launch", result.launch},
                       {"kind", result.kind},
                       {"line", finding && finding->line() > 0 ? Json(finding->line()) : Json()},
                       {"message", result.reason.str()}};
    const Json report{{"format", 1},
                      {"exercise", exercise.id},
                      {"passed", result.passed()},
                      {"launches", result.launches},
                      {"failure", result.passed() ? Json() : failure}};
    print_out("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

int check_command(const Options& options) {
    if (!options.output.empty()) throw InputError(tr("-o is for a folder of answers"));
    const LessonPtr exercise = exercise_named(options.target);
    Launcher launcher(BackendChoice::emulator);
    const Grade result = grade(launcher, exercise, read_source_and_headers(options.answer));
    if (options.json) {
        print_json(*exercise, result);
    } else if (result.passed()) {
        print_out("{}\n", tr("Passed: all {} launches are right and clean.", result.launches));
    } else {
        print_out("{}\n  {}\n", tr("Not yet. The smallest launch that fails is {}.", result.launch), result.reason);
        if (result.finding && !result.finding->fix.empty()) print_out("  {}\n", result.finding->fix);
    }
    try {
        if (result.passed()) note_passed(exercise->id);
    } catch (const InputError& error) {
        print_to(stderr, "warplens: {}\n", tr("Your progress is not kept: {}.", error.message));
    }
    return result.passed() ? exit_clean : exit_finding;
}

}  // namespace warplens::cli
