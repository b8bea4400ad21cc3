// `warplens check EXERCISE FOLDER`: a class's answers, as one CSV.
#include "base/clock.h"
#include "base/files.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "compiler/source/includes.h"
#include "course/grading.h"
#include "formats/lessons/lesson_library.h"
#include "formats/source_file.h"

namespace warplens::cli {
namespace {

namespace fs = std::filesystem;

struct Row {
    std::string result;
    std::string launches;
    std::string kind;
    std::string line;
    std::string launch;
    std::string message;
};

/// Learners name their files as they like, so all count but hidden files, headers and tables.
std::set<fs::path> answers_in(const fs::path& folder) {
    std::set<fs::path> answers;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
        const std::string name = entry->path().filename().string();
        std::error_code ignored;
        if (name.starts_with('.') || name == "__MACOSX") {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory(ignored) && !is_header_name(name) && !lower_case(name).ends_with(".csv")) {
            answers.insert(entry->path());
        }
    }
    if (answers.empty()) throw InputError(tr("{} holds no answers", folder.string()));
    return answers;
}

Row row_for(Launcher& launcher, const LessonPtr& exercise, const fs::path& answer, u32 seconds) {
    const Deadline deadline({}, std::chrono::seconds(seconds));
    try {
        const Grade result = grade(launcher, exercise, read_source_and_headers(answer), deadline.token());
        if (result.passed()) return {"passed", std::to_string(result.launches)};
        const int line = result.finding ? result.finding->line() : 0;
        return {"failed",
                std::to_string(result.launches),
                std::string(result.kind),
                line > 0 ? std::to_string(line) : "",
                result.launch,
                result.reason.str()};
    } catch (const Cancelled&) {
        return {.result = "stopped",
                .message = tr("It did not finish in {}. --time-limit allows more.", counted(seconds, "second")).str()};
    } catch (const std::exception& error) {
        return {.result = "unusable", .message = error.what()};
    }
}

/// A spreadsheet would take a name such as =1+1 for a formula, and 007 or 1e5 for a number. An apostrophe keeps it
/// text.
std::string text_field(const std::string& text) {
    constexpr std::string_view formula_starts = "=+-@";
    const std::string_view start = trimmed(text);
    const bool looks_numeric =
        !start.empty() && start.find_first_not_of("0123456789.,:/%eE- ") == std::string_view::npos;
    const bool needs_apostrophe = looks_numeric || text.starts_with('\t') || text.starts_with('\r') ||
                                  (!start.empty() && formula_starts.find(start[0]) != std::string_view::npos);
    std::string field = needs_apostrophe ? "\"'" : "\"";
    for (const char letter : printable(text)) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

}  // namespace

int check_folder_command(const Options& options) {
    if (options.json) throw InputError(tr("a folder is graded into a CSV, and --json is for one answer"));
    const LessonPtr exercise = exercise_named(options.target);
    const std::set<fs::path> answers = answers_in(options.answer);
    if (!options.output.empty() && !lower_case(options.output).ends_with(".csv"))
        throw InputError(tr("cannot write {}: {}", options.output, tr("its name must end in .csv")));

    if (!options.output.empty()) make_folder(fs::absolute(options.output).parent_path());

    Launcher launcher(BackendChoice::emulator);
    std::string table = "name,result,launches,kind,line,launch,message\n";
    size_t passed = 0;
    for (const fs::path& answer : answers) {
        const Row row = row_for(launcher, exercise, answer, options.time_limit);
        passed += row.result == "passed" ? 1 : 0;
        table +=
            fmt::format("{},{},{},{},{},{},{}\n", text_field(answer.lexically_relative(options.answer).string()),
                        row.result, row.launches, row.kind, row.line, text_field(row.launch), text_field(row.message));
    }
    if (options.output.empty()) {
        print_out("{}", table);
    } else {
        // Without this byte order mark, Excel misreads names that are not ASCII.
        write_file(options.output, "\xEF\xBB\xBF" + table);
        print_out("{}\n", tr("{} of {} passed. The grades are in {}.", grouped(passed),
                             counted(answers.size(), "answer"), options.output));
    }
    return passed == answers.size() ? exit_clean : exit_finding;
}

}  // namespace warplens::cli
