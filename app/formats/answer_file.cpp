#include "formats/answer_file.h"

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"
#include "compiler/source/includes.h"
#include "formats/source_file.h"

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
    for (auto entry = fs::recursive_directory_iterator(folder_); entry != fs::recursive_directory_iterator(); ++entry) {
        const std::string name = entry->path().filename().string();
        std::error_code ignored;
        if (name.starts_with('.') || name == "__MACOSX") {
            entry.disable_recursion_pending();
        } else if ((is_link(*entry) || !entry->is_directory(ignored)) && !is_header_name(name) &&
                   extension_of(name) != ".csv") {
            files_.insert(entry->path());
        }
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
    if (is_link(file)) throw refusal_of_link(file);
    Code answer = read_answer(file, exercise_);
    if (file.parent_path() != folder_.parent_path()) return answer;
    for (const auto& [name, text] : answer.headers) require_own_header(file, name, text);
    return answer;
}

}  // namespace warplens
