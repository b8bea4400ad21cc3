#include "compiler/source/includes.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"
#include "core/limits.h"
#include "platform/paths.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

bool is_plain_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(fs::symlink_status(path, ignored));
}

bool may_lie_beside(const std::string& name) {
    return name.find_first_of("/\\") == std::string::npos && (is_header_name(name) || name.ends_with(".cu"));
}

/// Blank, a comment's end, or the second character of one of the spellings of #.
bool may_precede_directive_name(std::string_view before) {
    while (!before.empty() && (std::isspace(static_cast<unsigned char>(before.back())) != 0 || before.back() == '\\' ||
                               static_cast<u8>(before.back()) >= 0x80))
        before.remove_suffix(1);
    return before.ends_with('#') || before.ends_with("%:") || before.ends_with("*/") || before.ends_with("?\?=");
}

}  // namespace

bool is_header_name(const fs::path& name) {
    static const std::set<std::string> endings{".h", ".hh", ".hpp", ".cuh", ".inl", ".inc"};
    return endings.contains(extension_of(name));
}

void gather_headers(Code& code, const fs::path& folder) {
    // Those that the folder has are read afresh. Any others came in a notebook.
    std::erase_if(code.headers, [&](const auto& header) { return is_plain_file(folder / header.first); });
    gather_headers(code, [&](const std::string& name) {
        return may_lie_beside(name) && is_plain_file(folder / name)
                   ? std::optional(read_text(folder / name, limits::source_bytes))
                   : std::nullopt;
    });
}

void gather_headers(Code& code, const std::function<std::optional<std::string>(const std::string& name)>& find) {
    // A header may include others, so this repeats until a round finds none.
    bool found_more = true;
    while (found_more) {
        found_more = false;
        const SourceSet sources(code);
        for (const SourceSet::File& file : sources.files()) {
            for (const Directive& directive : file.outline.directives()) {
                const std::string name = directive.name == "include" ? included_name(directive) : "";
                if (name.empty() || name == code.file_name || code.headers.contains(name)) continue;
                std::optional<std::string> text = find(name);
                if (!text) continue;
                if (code.headers.size() == limits::headers)
                    throw InputError(tr("{} includes more than {}", code.file_name, counted(limits::headers, "file")));
                code.headers[name] = std::move(*text);
                found_more = true;
            }
        }
    }
}

IncludeKind kind_of_include(const std::string& name, const Code& code) {
    static const std::set<std::string> c_headers{"assert.h", "ctype.h",  "errno.h", "float.h",   "inttypes.h",
                                                 "limits.h", "malloc.h", "math.h",  "memory.h",  "stdbool.h",
                                                 "stddef.h", "stdint.h", "stdio.h", "stdlib.h",  "string.h",
                                                 "time.h",   "unistd.h", "omp.h",   "windows.h", "conio.h"};
    static const std::set<std::string> runtime_headers{"cuda.h",
                                                       "cuda_runtime.h",
                                                       "cuda_runtime_api.h",
                                                       "cuda_profiler_api.h",
                                                       "cuda_gl_interop.h",
                                                       "device_launch_parameters.h",
                                                       "device_functions.h",
                                                       "device_atomic_functions.h",
                                                       "math_functions.h"};
    if (code.headers.contains(name)) return IncludeKind::own;
    if (name == "type_traits") return IncludeKind::toolkit;  // kernels/support has a stand-in for it.
    if (c_headers.contains(name) || runtime_headers.contains(name) || name.starts_with("sys/") ||
        name.starts_with("cub/device/"))
        return IncludeKind::standard;
    const auto ordinary = [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '/' || letter == '.';
    };
    if (name.empty() || !std::ranges::all_of(name, ordinary) || name.starts_with('/') ||
        name.find("..") != std::string::npos || name.starts_with("thrust/")) {
        return IncludeKind::foreign;
    }
    const std::vector<fs::path> folders = platform::cuda_include_folders();
    if (std::ranges::any_of(folders,
                            [&](const fs::path& folder) { return is_plain_file(fs::weakly_canonical(folder / name)); }))
        return IncludeKind::toolkit;
    // A bare name, such as <vector>, is taken for one of C++'s own.
    return name.find_first_of("./") == std::string::npos ? IncludeKind::standard : IncludeKind::foreign;
}

void disarm_includes(std::string& text, const std::set<int>& approved) {
    // The compiler joins lines that end in a backslash before it reads anything, even in the middle of a word.
    std::string spliced;
    std::vector<size_t> origin;
    std::vector<int> line_of;
    int line = 1;
    for (size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\r') text[at] = ' ';
        const bool splice = text.compare(at, 2, "\\\n") == 0;
        if (!splice) {
            spliced += text[at];
            origin.push_back(at);
            line_of.push_back(line);
        }
        at += splice ? 1 : 0;
        line += text[at] == '\n' ? 1 : 0;
    }
    for (const std::string_view word : {"include", "import", "embed"}) {
        for (size_t at = spliced.find(word); at != std::string::npos; at = spliced.find(word, at + 1)) {
            if (!approved.contains(line_of[at]) && may_precede_directive_name(std::string_view(spliced).substr(0, at)))
                text[origin[at]] = '_';
        }
    }
}

}  // namespace warplens
