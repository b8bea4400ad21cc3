#include "cli/reports/grade_report.h"

#include "base/text.h"
#include "timing/timing_json.h"

namespace warplens::cli {
namespace {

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

/// On one line. Of a compiler's log, which can be more than a cell holds, only the first error stays.
std::string cell_of(const std::string& message) {
    constexpr size_t longest_line = 400;
    constexpr size_t longest = 1000;
    std::string cell;
    bool has_error = false;
    for (const std::string_view line : split(message, '\n')) {
        const bool is_error = line.find("): error") != std::string_view::npos;
        const bool is_of_log =
            line.empty() || line.starts_with(' ') || line.find("): warning") != std::string_view::npos;
        if (is_error ? std::exchange(has_error, true) : is_of_log) continue;
        if (!cell.empty()) cell += cell.ends_with(':') ? " " : " | ";
        cell += abridged(std::string(line), longest_line);
    }
    return abridged(cell, longest);
}

std::string number_field(size_t number) {
    return number > 0 ? std::to_string(number) : "";
}

}  // namespace

GradeReport report_of(const Grade& grade) {
    return {.result = grade.passed() ? "passed" : "failed",
            .launches = grade.launches,
            .kind = std::string(grade.kind),
            .line = grade.line(),
            .launch = grade.launch,
            .message = grade.reason,
            .unchecked = grade.unchecked};
}

GradeReport report_of(const std::exception& error) {
    GradeReport report{.result = "unusable", .kind = "unusable", .message = message_of(error)};
    if (const auto* compiling = dynamic_cast<const CompileError*>(&error)) {
        const auto first = std::ranges::find_if(*compiling->diagnostics, &Diagnostic::is_error);
        report.kind = "compile-error";
        report.line = first == compiling->diagnostics->end() ? 0 : first->line;
    }
    return report;
}

std::string grade_json(const Lesson& exercise, const GradeReport& report) {
    const bool has_passed = report.result == "passed";
    const Json failure{{"launch", report.launch},
                       {"kind", report.kind},
                       {"line", report.line > 0 ? Json(report.line) : Json()},
                       {"message", report.message}};
    const Json json{{"format", 1},
                    {"exercise", exercise.id},
                    {"passed", has_passed},
                    {"launches", report.launches},
                    {"failure", has_passed ? Json() : failure},
                    {"unchecked", report.unchecked.empty() ? Json() : Json(report.unchecked)}};
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string grade_row(const std::string& name, const GradeReport& report) {
    std::vector<std::string> sentences{report.result == "passed" ? report.unchecked : cell_of(report.message),
                                       report.is_starting_code ? tr("It is the starting code, unchanged.") : "",
                                       report.remark};
    std::erase(sentences, "");
    const std::string message = joined(sentences, " ");
    return fmt::format("{},{},{},{},{},{},{}\n", text_field(name), report.result, number_field(report.launches),
                       report.kind, number_field(report.line), text_field(report.launch), text_field(message));
}

}  // namespace warplens::cli
