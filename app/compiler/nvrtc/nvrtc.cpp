#include "compiler/nvrtc/nvrtc.h"

#include <fmt/format.h>
#include <nvrtc.h>

#include <charconv>
#include <chrono>
#include <mutex>

#include "base/files.h"
#include "base/text.h"
#include "platform/paths.h"

namespace warplens {
namespace {

void check(nvrtcResult result, std::string_view call) {
    if (result != NVRTC_SUCCESS) throw SystemError(tr("{} failed: {}", call, nvrtcGetErrorString(result)));
}

constexpr const char* prelude_name = "warplens_prelude.h";
using Clock = std::chrono::steady_clock;

/// From lines such as `file.cu(5): error: ...` and `file.cu(2): warning #550-D: ...`.
std::vector<Diagnostic> diagnostics_in(std::string_view log, const std::string& file_name) {
    std::vector<Diagnostic> diagnostics;
    for (const std::string_view line : split(log, '\n')) {
        if (constexpr std::string_view at_end = "At end of source: error: "; line.starts_with(at_end))
            diagnostics.push_back({0, true, std::string(line.substr(at_end.size()))});
        const size_t close = line.find("): ", line.starts_with(file_name) ? file_name.size() : 0);
        if (close == std::string_view::npos || line.starts_with(' ')) continue;
        const size_t colon = line.find(": ", close + 3);
        if (colon == std::string_view::npos) continue;
        Diagnostic diagnostic{0, line.substr(close, colon - close).find("error") != std::string_view::npos,
                              std::string(line.substr(colon + 2))};
        if (line.starts_with(file_name + "(")) {
            std::from_chars(line.data() + file_name.size() + 1, line.data() + close, diagnostic.line);
        } else {
            diagnostic.message = fmt::format("{}): {}", line.substr(0, close), diagnostic.message);
        }
        if (diagnostic.is_error || diagnostic.line > 0) diagnostics.push_back(diagnostic);
    }
    return diagnostics;
}

struct DestroyProgram {
    void operator()(nvrtcProgram program) const { nvrtcDestroyProgram(&program); }
};
using Program = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram>;

std::pair<int, int> version() {
    std::pair<int, int> number;
    check(nvrtcVersion(&number.first, &number.second), "nvrtcVersion");
    return number;
}

std::vector<std::string> options_for(const Code& code, Build build) {
    // PTX for the oldest GPU that CUDA 13 supports runs on all of them.
    std::vector<std::string> options{"-arch=compute_75", "-std=c++20"};
    if (build == Build::traced) options.insert(options.end(), {"-G", "--fmad=false"});
    if (build != Build::support) options.push_back(fmt::format("--pre-include={}", prelude_name));
    if (build == Build::optimised) options.emplace_back("-lineinfo");
    if (build == Build::support) {
        options.insert(options.end(), {"-rdc=true", "-I" + platform::data_path("kernels").string()});
    }
    for (const auto& folder : platform::cuda_include_folders()) options.push_back("-I" + folder.string());
    for (const auto& [name, value] : code.defines) options.push_back(fmt::format("-D{}={}", name, value));
    return options;
}

/// NVRTC polls this while it compiles, and gives up when it returns 1.
int is_past(void* deadline, void* /*reserved*/) {
    return Clock::now() > *static_cast<Clock::time_point*>(deadline) ? 1 : 0;
}

template <class Size, class Get>
std::string text_of(const Program& program, Size size_of_text, Get get_text) {
    size_t size = 0;
    check(size_of_text(program.get(), &size), "reading NVRTC's output");
    std::string text(size, '\0');
    check(get_text(program.get(), text.data()), "reading NVRTC's output");
    text.resize(std::min(text.find('\0'), size));
    return text;
}

}  // namespace

Compiled compile(const Code& code, Build build) {
    static std::once_flag preloaded;
    std::call_once(preloaded, [] { platform::preload_nvrtc_builtins(version().first, version().second); });

    nvrtcProgram handle = nullptr;
    static const std::string prelude = read_file(platform::data_path("kernels/support/prelude.h"));
    static const std::string cub = read_file(platform::data_path("kernels/support/cub.cuh"));
    std::vector<const char*> header_names{prelude_name, "cub/cub.cuh"};
    std::vector<const char*> header_texts{prelude.c_str(), cub.c_str()};
    for (const auto& [name, text] : code.headers) {
        header_names.push_back(name.c_str());
        header_texts.push_back(text.c_str());
    }
    check(nvrtcCreateProgram(&handle, code.text.c_str(), code.file_name.c_str(), static_cast<int>(header_names.size()),
                             header_texts.data(), header_names.data()),
          "nvrtcCreateProgram");
    const Program program(handle);
    auto deadline = Clock::now() + std::chrono::seconds(limits::compile_seconds);
    check(nvrtcSetFlowCallback(handle, is_past, &deadline), "nvrtcSetFlowCallback");
    const bool is_template = code.kernel.find_first_of("<:") != std::string::npos;
    if (is_template) check(nvrtcAddNameExpression(handle, code.kernel.c_str()), "nvrtcAddNameExpression");

    const std::vector<std::string> options = options_for(code, build);
    std::vector<const char*> pointers;
    pointers.reserve(options.size());
    for (const std::string& option : options) pointers.push_back(option.c_str());
    const nvrtcResult result = nvrtcCompileProgram(handle, static_cast<int>(pointers.size()), pointers.data());
    if (result == NVRTC_ERROR_CANCELLED)
        throw InputError(tr("{} takes over {} seconds to compile", code.file_name, limits::compile_seconds));
    const std::string log(trimmed(text_of(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)));
    if (result != NVRTC_SUCCESS) {
        if (result == NVRTC_ERROR_COMPILATION || result == NVRTC_ERROR_INVALID_OPTION) {
            throw CompileError(tr("{} does not compile:\n{}", code.file_name, log),
                               diagnostics_in(log, code.file_name));
        }
        throw SystemError(tr("NVRTC failed with {}: {}", nvrtcGetErrorString(result), log));
    }

    Compiled compiled{text_of(program, nvrtcGetPTXSize, nvrtcGetPTX), "", diagnostics_in(log, code.file_name)};
    if (is_template) {
        const char* lowered = nullptr;
        check(nvrtcGetLoweredName(handle, code.kernel.c_str(), &lowered), "nvrtcGetLoweredName");
        compiled.lowered_name = lowered;
    }
    return compiled;
}

std::string nvrtc_version() {
    return fmt::format("{}.{}", version().first, version().second);
}

}  // namespace warplens
