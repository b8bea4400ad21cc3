#include "formats/answer_file.h"

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"
#include "compiler/source/includes.h"
#include "formats/source_file.h"
#include "program/reading/launches.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

bool is_link(const fs::path& file) {
    std::error_code ignored;
    return fs::is_symlink(file, ignored);
}

InputError refusal_of_link(const fs::path& file) {
    return InputError{
        tr("{} is a link to another file. An answer must be a file of its own", decode_name(file.filename()))};
}

/// As kim.cuh and kim_kernels.h are after kim.cu.
bool is_named_after(const std::string& header, const fs::path& answer) {
    const std::string stem = answer.stem();
    return header.starts_with(stem) && std::isalnum(static_cast<u8>(header[stem.size()])) == 0;
}

bool defines_kernel(std::string_view text) {
    for (size_t at = text.find("__global__"); at != std::string_view::npos; at = text.find("__global__", at + 1)) {
        if (text.find('{', at) < text.find(';', at)) return true;
    }
    return false;
}

InputError refusal_of_header(const fs::path& file, const std::string& header) {
    return InputError{
        tr("{} includes {}, which may be a classmate's. Give each learner's files a folder of their own, or "
           "put a header that all may use in the exercise",
           decode_name(file.filename()), header)};
}

/// With the links to folders, which are not followed.
std::set<fs::path> files_under(const fs::path& folder) {
    std::set<fs::path> files;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator(); ++entry) {
        std::error_code ignored;
        if (is_hidden(*entry)) {
            entry.disable_recursion_pending();
        } else if (is_link(*entry) || !entry->is_directory(ignored)) {
            files.insert(entry->path());
        }
    }
    return files;
}

/// It may quote a kernel, but is no answer.
bool accompanies_answers(const fs::path& file) {
    static const std::set<std::string> endings{".csv", ".md", ".pdf", ".mk"};
    static const std::set<std::string> stems{"readme", "makefile", "gnumakefile", "cmakelists", "license", "licence"};
    const std::string name = lower_case(file.filename());
    return extension_of(file) != ".cu" && (is_header_name(file) || endings.contains(extension_of(file)) ||
                                           stems.contains(name.substr(0, name.find('.'))));
}

/// Empty for a file that is no code.
std::string text_with_headers(const fs::path& file) try {
    const Code code = read_source_and_headers(file);
    std::string text = code.text;
    for (const auto& [name, header] : code.headers) text += is_header_name(name) ? header : "";
    return text;
} catch (const InputError&) {
    return {};
}

/// For a file among a learner's others, which may be scripts, pictures and programs.
bool looks_like_answer(const fs::path& file) {
    static const std::set<std::string> may_hold_code{"", ".c", ".cc", ".cpp", ".cxx", ".cuda", ".txt"};
    const std::string ending = extension_of(file);
    if (accompanies_answers(file)) return false;
    return ending == ".cu" || ending == ".ipynb" ||
           (may_hold_code.contains(ending) && !is_link(file) && defines_kernel(text_with_headers(file)));
}

/// As where a download was unpacked into a folder of its own: it holds several folders, and nothing else.
bool wraps_folders(const fs::path& folder) {
    size_t folders = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (is_hidden(entry)) continue;
        if (!entry.is_directory()) return false;
        ++folders;
    }
    return folders > 1 && !is_link(folder);
}

}  // namespace

Code read_answer(const fs::path& file, const Lesson& exercise) {
    const Variant& starter = exercise.variants[0];
    Code answer = read_source_and_headers(file);
    if (is_link(file) && starter.reference && answer.text == starter.reference->text) throw refusal_of_link(file);
    // The exercise's own headers are used as the lecturer wrote them.
    std::erase_if(answer.headers, [&](const auto& header) { return starter.code.headers.contains(header.first); });
    for (const auto& [name, text] : answer.headers) {
        if (!is_header_name(name))
            throw InputError(
                tr("{} includes {}, which is no header, and may be another answer. Put the code in the "
                   "answer itself",
                   answer.file_name, name));
        // kim.cuh beside kim.cu holds Kim's kernel, in whichever folder they lie.
        std::error_code ignored;
        const bool has_namesake = fs::exists((file.parent_path() / name).replace_extension(".cu"), ignored);
        if (has_namesake && !is_named_after(name, file) && defines_kernel(text)) throw refusal_of_header(file, name);
    }
    return answer;
}

AnswerFolder::AnswerFolder(const fs::path& folder, const Lesson& exercise) : folder_(folder / ""), exercise_(exercise) {
    for (const fs::path& file : files_under(folder_)) {
        // At the top, each file is what one learner has handed in, so one that is no code must get a row that says so.
        const bool is_at_top = file.parent_path() == folder_.parent_path();
        if (is_at_top ? !accompanies_answers(file) : looks_like_answer(file)) files_.insert(file);
    }
    if (files_.empty()) throw InputError(tr("{} holds no answers", folder_.parent_path().string()));
    for (const fs::path& file : files_) {
        if (file.parent_path() != folder_.parent_path() || is_link(file)) continue;
        try {
            for (const auto& [name, text] : read_answer(file, exercise_).headers) ++includers_[name];
        } catch (const InputError&) {
            continue;  // Its own row will say why.
        }
    }
}

/// A header belongs to the answer that it is named after, or else to the only one that includes it. Any may use one
/// with no device code.
void AnswerFolder::require_own_header(const fs::path& file, const std::string& name, const std::string& text) const {
    const auto is_namesake = [&](const fs::path& answer) {
        return answer.parent_path() == file.parent_path() && is_named_after(name, answer);
    };
    if (is_namesake(file)) return;
    const bool has_device_code =
        text.find("__global__") != std::string::npos || text.find("__device__") != std::string::npos;
    const auto includers = includers_.find(name);
    const bool is_shared = includers != includers_.end() && includers->second > 1;
    if (std::ranges::any_of(files_, is_namesake) || (has_device_code && is_shared)) throw refusal_of_header(file, name);
}

Code AnswerFolder::read(const fs::path& file) const {
    Code answer = read_own_answer(file, exercise_);
    if (file.parent_path() != folder_.parent_path()) return answer;
    for (const auto& [name, text] : answer.headers) require_own_header(file, name, text);
    return answer;
}

std::set<fs::path> students_in(const fs::path& folder) {
    std::set<fs::path> students;
    size_t folders = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (is_hidden(entry)) continue;
        std::error_code ignored;
        folders += entry.is_directory(ignored) ? 1 : 0;
        if (entry.is_directory(ignored) || is_archive(entry) || looks_like_answer(entry)) students.insert(entry.path());
    }
    if (folders == 0)
        throw InputError(tr("{} holds no folders. Leave out --by-student to grade its files", folder.string()));
    return students.size() == 1 && wraps_folders(*students.begin()) ? students_in(*students.begin()) : students;
}

Submission submission_in(const fs::path& student, const Lesson& exercise) {
    if (is_link(student)) throw refusal_of_link(student);
    const Code& starter = exercise.variants[0].code;
    const auto kernels = host::read_program(starter).kernels;
    const auto has_name = [&](const host::KernelName& kernel) {
        return std::ranges::count(kernels, kernel.name, &host::KernelName::name) > 0;
    };
    // A repository may hold a main program, and the answers to other exercises.
    const auto likelihood_of = [&](const fs::path& file, const std::string& text) {
        if (file.filename() == starter.file_name) return 3;
        if (!defines_kernel(text)) return 0;
        return std::ranges::any_of(host::read_program({.text = text}).kernels, has_name) ? 2 : 1;
    };
    Submission submission{.files = fs::is_directory(student) ? files_under(student) : std::set{student}};
    std::map<int, std::vector<fs::path>> by_likelihood;
    std::vector<fs::path> unchanged;
    for (const fs::path& file : submission.files) {
        if (!looks_like_answer(file)) continue;
        const std::string text = is_link(file) ? "" : text_with_headers(file);
        (text.ends_with(starter.text) ? unchanged : by_likelihood[likelihood_of(file, text)]).push_back(file);
    }
    if (!by_likelihood.empty()) submission.answers = by_likelihood.rbegin()->second;
    submission.answers.insert(submission.answers.end(), unchanged.begin(), unchanged.end());
    return submission;
}

bool is_hidden(const fs::path& file) {
    const std::string name = file.filename();
    return name.starts_with('.') || name == "__MACOSX";
}

bool is_archive(const fs::path& file) {
    static const std::set<std::string> endings{".zip", ".7z", ".rar", ".tar", ".gz", ".tgz"};
    return endings.contains(extension_of(file));
}

Code read_own_answer(const fs::path& file, const Lesson& exercise) {
    if (is_link(file)) throw refusal_of_link(file);
    return read_answer(file, exercise);
}

}  // namespace warplens
