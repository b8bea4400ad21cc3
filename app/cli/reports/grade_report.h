#pragma once

#include "course/grading.h"

namespace warplens::cli {

/// What `check --json` and a row of a class's grades say of one answer.
struct GradeReport {
    std::string result;  ///< "passed", "failed", "unusable", "stopped" or "missing".
    size_t launches = 0;
    std::string kind;
    int line = 0;
    std::string launch;
    std::string message;
    std::string unchecked;
    bool is_starting_code = false;
    std::string remark;  ///< On which of a student's files was graded.
};

GradeReport report_of(const Grade& grade);
/// For an answer that cannot be read or compiled.
GradeReport report_of(const std::exception& error);

std::string grade_json(const Lesson& exercise, const GradeReport& report);
/// A line under `grades_header`.
std::string grade_row(const std::string& name, const GradeReport& report);

}  // namespace warplens::cli
