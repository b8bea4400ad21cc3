#pragma once

#include <filesystem>

#include "course/lesson.h"

/// A grade must come from the learner's own code, and a row of the grades must show no other.
namespace warplens {

/// An answer, with the headers beside it. Throws InputError if it includes another answer or its kernel, or links to
/// the reference.
Code read_answer(const std::filesystem::path& file, const Lesson& exercise);

/// For a file that a learner has handed in. It also refuses any link.
Code read_own_answer(const std::filesystem::path& file, const Lesson& exercise);

/// The answers in a folder and its sub-folders. docs/lessons.md says which files count.
class AnswerFolder {
public:
    /// Throws InputError if it holds none.
    AnswerFolder(const std::filesystem::path& folder, const Lesson& exercise);

    [[nodiscard]] const std::set<std::filesystem::path>& files() const { return files_; }
    /// As `read_own_answer`. It also refuses a header that may be a classmate's.
    [[nodiscard]] Code read(const std::filesystem::path& file) const;

private:
    void require_own_header(const std::filesystem::path& file, const std::string& name, const std::string& text) const;

    std::filesystem::path folder_;
    const Lesson& exercise_;
    std::set<std::filesystem::path> files_;
    /// Of the files that lie side by side in the folder itself: the answers that include each header.
    std::map<std::string, size_t> includers_;
};

/// The folders, and any answer or archive beside them. Throws InputError if there is no folder.
std::set<std::filesystem::path> students_in(const std::filesystem::path& folder);

/// What one student's folder holds.
struct Submission {
    std::set<std::filesystem::path> files;
    std::vector<std::filesystem::path> answers;  ///< Those of the files that are likeliest to be the answer.
};

/// Throws InputError for a link, and std::filesystem::filesystem_error.
Submission submission_in(const std::filesystem::path& student, const Lesson& exercise);

bool is_archive(const std::filesystem::path& file);
/// Also what a Mac adds to an archive.
bool is_hidden(const std::filesystem::path& file);

}  // namespace warplens
