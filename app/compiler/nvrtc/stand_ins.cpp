#include "compiler/nvrtc/stand_ins.h"

#include "base/files.h"
#include "base/text.h"
#include "platform/paths.h"

namespace warplens {
namespace {

using Headers = std::map<std::string, std::string>;

std::string support_text(const std::string& name) {
    return read_file(platform::data_path("kernels/support/" + name));
}

/// On Linux uint64_t is an unsigned long, but under NVRTC the toolkit's headers declare it as an unsigned long long. So
/// each is included through a header that gives theirs another name.
std::string wrapper_for(std::string_view header) {
    std::string before;
    std::string after;
    for (const char* type : {"int64_t", "uint64_t", "intptr_t", "uintptr_t"}) {
        before += fmt::format("#define {0} toolkit_{0}\n", type);
        after += fmt::format("#undef {}\n", type);
    }
    return fmt::format("{}#include <{}>\n{}#include <warplens_int64.h>\n", before, header, after);
}

void wrap_includes(std::string& text, Headers& wrappers) {
    // extract_device_code has written each of the toolkit's includes in just this way.
    constexpr std::string_view opening = "#include <";
    for (size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1)) {
        const size_t line_start = text.rfind('\n', at) + 1;
        if (!trimmed(std::string_view(text).substr(line_start, at - line_start)).empty()) continue;
        const size_t name_start = at + opening.size();
        const std::string name = text.substr(name_start, text.find('>', at) - name_start);
        wrappers["warplens/" + name] = wrapper_for(name);
        text.insert(name_start, "warplens/");
    }
}

}  // namespace

Code with_stand_ins(Code code) {
    static const Headers stand_ins{
        {prelude_name, support_text("prelude.h")},      {"warplens_maths.h", support_text("maths.h")},
        {"warplens_int64.h", support_text("int64.h")},  {"warplens_reference.h", support_text("reference.h")},
        {"type_traits", support_text("type_traits.h")}, {"cub/cub.cuh", support_text("cub.cuh")}};
    Headers added = stand_ins;
    wrap_includes(code.text, added);
    for (auto& [name, text] : code.headers) wrap_includes(text, added);
    code.headers.merge(added);
    return code;
}

}  // namespace warplens
