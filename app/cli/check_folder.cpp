// `warplens check EXERCISE FOLDER`: a class's answers, as one CSV.
#include "base/clock.h"
#include "base/files.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "cli/reports/grade_report.h"
#include "formats/answer_file.h"
#include "formats/lessons/lesson_library.h"

namespace warplens::cli {
namespace {

namespace fs = std::filesystem;

GradeReport report_on(Launcher& launcher, const LessonPtr& exercise, const AnswerFolder& answers, const fs::path& file,
                      u32 seconds) {
    const Deadline deadline({}, std::chrono::seconds(seconds));
    try {
        return report_of(grade(launcher, exercise, answers.read(file), deadline.token()));
    } catch (const Cancelled&) {
        return {.result = "stopped",
                .message = tr("It did not finish in {}. --time-limit allows more.", counted(seconds, "second"))};
    } catch (const std::exception& error) {
        return report_of(error);
    }
}

}  // namespace

int check_folder_command(const Options& options) {
    if (options.json) throw InputError(tr("a folder is graded into a CSV, and --json is for one answer"));
    const LessonPtr exercise = exercise_named(options.target);
    const AnswerFolder answers(options.answer, *exercise);
    if (!options.output.empty() && !lower_case(options.output).ends_with(".csv"))
        throw InputError(tr("cannot write {}: {}", options.output, tr("its name must end in .csv")));

    if (!options.output.empty()) make_folder(fs::absolute(options.output).parent_path());

    Launcher launcher(BackendChoice::emulator);
    std::string table = fmt::format("{}\n", grades_header);
    size_t passed = 0;
    for (const fs::path& file : answers.files()) {
        const GradeReport report = report_on(launcher, exercise, answers, file, options.time_limit);
        passed += report.result == "passed" ? 1 : 0;
        table += grade_row(decode_name(file.lexically_relative(options.answer)), report);
    }
    if (options.output.empty()) {
        print_out("{}", table);
    } else {
        // Without this byte order mark, Excel misreads names that are not ASCII.
        write_output(options.output, Output::grades, "\xEF\xBB\xBF" + table);
        print_out("{}\n", tr("{} of {} passed. The grades are in {}.", grouped(passed),
                             counted(answers.files().size(), "answer"), options.output));
    }
    return passed == answers.files().size() ? exit_clean : exit_finding;
}

}  // namespace warplens::cli
