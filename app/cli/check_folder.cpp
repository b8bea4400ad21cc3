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

/// The rows of the table, by their names.
using GradeRows = std::vector<std::pair<std::string, GradeReport>>;

std::string name_within(const fs::path& folder, const fs::path& file) {
    return decode_name(file.lexically_relative(folder));
}

std::string names_within(const fs::path& folder, const auto& files) {
    constexpr size_t longest = 200;
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const fs::path& file : files) names.push_back(name_within(folder, file));
    return abridged(listed(names), longest);
}

class ClassGrader {
public:
    explicit ClassGrader(const Options& options)
        : folder_(options.answer), exercise_(exercise_named(options.target)), seconds_(options.time_limit) {}

    GradeRows by_file() {
        const AnswerFolder answers(folder_, *exercise_);
        GradeRows rows;
        for (const fs::path& file : answers.files())
            rows.emplace_back(name_within(folder_, file), report_on([&] { return answers.read(file); }));
        std::vector<fs::path> unanswered;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
            const std::string name = name_within(folder_, entry);
            const auto is_inside = [&](const auto& row) { return row.first.starts_with(name + "/"); };
            std::error_code ignored;
            if (entry.is_directory(ignored) && !entry.is_symlink(ignored) && !is_hidden(entry) &&
                std::ranges::none_of(rows, is_inside))
                unanswered.push_back(entry);
        }
        if (!unanswered.empty())
            print_to(stderr, "{}\n",
                     tr("No answer was found in {}. --by-student gives each folder a row.",
                        names_within(folder_, unanswered)));
        return rows;
    }

    GradeRows by_student() {
        GradeRows rows;
        for (const fs::path& student : students_in(folder_))
            rows.emplace_back(name_within(folder_, student), report_on_student(student));
        return rows;
    }

private:
    GradeReport report_on(const std::function<Code()>& read) {
        const Deadline deadline({}, std::chrono::seconds(seconds_));
        try {
            const Code answer = read();
            GradeReport report = report_of(grade(launcher_, exercise_, answer, deadline.token()));
            report.is_starting_code = answer.text == exercise_->variants[0].code.text;
            return report;
        } catch (const Cancelled&) {
            return {.result = "stopped",
                    .message = tr("It did not finish in {}. --time-limit allows more.", counted(seconds_, "second"))};
        } catch (const std::exception& error) {
            return report_of(error);
        }
    }

    /// Of several answers the best counts, and the starting code only where there is nothing else.
    GradeReport report_on_student(const fs::path& student) try {
        const Submission submission = submission_in(student, *exercise_);
        const fs::path folder = fs::is_directory(student) ? student : student.parent_path();
        if (submission.files.empty()) return {.result = "missing", .message = tr("The folder is empty.")};
        if (submission.answers.empty()) {
            return {.result = "missing",
                    .message = tr("The folder holds no answer, only {}.", names_within(folder, submission.files)),
                    .remark = std::ranges::any_of(submission.files, is_archive) ? tr("Unpack any archive first.") : ""};
        }
        std::vector<GradeReport> reports;
        reports.reserve(submission.answers.size());
        for (const fs::path& file : submission.answers)
            reports.push_back(report_on([&] { return read_own_answer(file, *exercise_); }));
        const auto best = std::ranges::max_element(reports, {}, [](const GradeReport& report) {
            return std::tuple(report.result == "passed", !report.is_starting_code, report.result != "unusable");
        });
        if (reports.size() > 1) {
            best->remark =
                tr("This is {}, the best of {}.", name_within(folder, submission.answers[best - reports.begin()]),
                   names_within(folder, submission.answers));
        } else if (best->result != "passed") {
            best->remark = tr("The file is {}.", name_within(folder, submission.answers[0]));
        }
        return *best;
    } catch (const std::exception& error) {
        return report_of(error);
    }

    Launcher launcher_{BackendChoice::emulator};
    fs::path folder_;
    LessonPtr exercise_;
    u32 seconds_;
};

}  // namespace

int check_folder_command(const Options& options) {
    if (options.json) throw InputError(tr("a folder is graded into a CSV, and --json is for one answer"));
    ClassGrader grader(options);
    if (!options.output.empty() && !lower_case(options.output).ends_with(".csv"))
        throw InputError(tr("cannot write {}: {}", options.output, tr("its name must end in .csv")));

    if (!options.output.empty()) make_folder(fs::absolute(options.output).parent_path());

    const GradeRows rows = options.by_student ? grader.by_student() : grader.by_file();
    std::string table = fmt::format("{}\n", grades_header);
    size_t passed = 0;
    for (const auto& [name, report] : rows) {
        passed += report.result == "passed" ? 1 : 0;
        table += grade_row(name, report);
    }
    if (options.output.empty()) {
        print_out("{}", table);
    } else {
        // Without this byte order mark, Excel misreads names that are not ASCII.
        write_output(options.output, Output::grades, "\xEF\xBB\xBF" + table);
        print_out("{}\n", tr("{} of {} passed. The grades are in {}.", grouped(passed),
                             options.by_student ? counted(rows.size(), "student") : counted(rows.size(), "answer"),
                             options.output));
    }
    return passed == rows.size() ? exit_clean : exit_finding;
}

}  // namespace warplens::cli
