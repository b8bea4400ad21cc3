#include "compiler/nvrtc/nvrtc.h"

#include <fmt/format.h>
#include <nvrtc.h>

#include <charconv>
#include <chrono>
#include <mutex>

#include "base/text.h"
#include "compiler/nvrtc/stand_ins.h"
#include "platform/forked_call.h"
#include "platform/paths.h"

namespace warplens {
namespace {

void check(nvrtcResult result, std::string_view call) {
    if (result != NVRTC_SUCCESS) throw SystemError(tr("{} failed: {}", call, nvrtcGetErrorString(result)));
}

/// NVRTC takes a name that starts with a hyphen for an option.
std::string name_for_nvrtc(const Code& code) {
    return code.file_name.starts_with('-') ? "./" + code.file_name : code.file_name;
}

/// From lines such as `file.cu(5): error: ...` and `file.cu(2): warning #550-D: ...`.
std::vector<Diagnostic> diagnostics_in(std::string_view log, const std::string& file_name) {
    std::vector<Diagnostic> diagnostics;
    for (const std::string_view line : split(log, '\n')) {
        if (constexpr std::string_view at_end = "At end of source: error: "; line.starts_with(at_end))
            diagnostics.push_back({0, true, std::string(line.substr(at_end.size()))});
        const size_t close = line.find("): ", line.starts_with(file_name) ? file_name.size() : 0);
        if (close == std::string_view::npos || line.starts_with(' ')) continue;
        const size_t colon = line.find(": ", close + 3);
        if (colon == std::string_view::npos || line.substr(close).starts_with("): note")) continue;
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

std::pair<int, int> version() {
    std::pair<int, int> number;
    check(nvrtcVersion(&number.first, &number.second), "nvrtcVersion");
    return number;
}

std::vector<std::string> options_for(const Code& code, Build build) {
    std::vector<std::string> options{"-std=c++20"};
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

template <class Size, class Get>
std::string text_of(nvrtcProgram program, Size size_of_text, Get get_text) {
    size_t size = 0;
    size_of_text(program, &size);
    std::string text(size, '\0');
    get_text(program, text.data());
    text.resize(std::min(text.find('\0'), size));
    return text;
}

/// NVRTC's result, its log, the PTX and the kernel's symbol, with a zero byte after each but the last.
std::string call_nvrtc(const Code& code, const std::vector<std::string>& options) {
    std::vector<const char*> header_names;
    std::vector<const char*> header_texts;
    for (const auto& [name, text] : code.headers) {
        header_names.push_back(name.c_str());
        header_texts.push_back(text.c_str());
    }
    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& option : options) words.push_back(option.c_str());

    nvrtcProgram program = nullptr;
    nvrtcCreateProgram(&program, code.text.c_str(), name_for_nvrtc(code).c_str(), static_cast<int>(header_names.size()),
                       header_texts.data(), header_names.data());
    const bool is_template = code.kernel.find_first_of("<:") != std::string::npos;
    if (is_template) nvrtcAddNameExpression(program, code.kernel.c_str());
    const nvrtcResult result = nvrtcCompileProgram(program, static_cast<int>(words.size()), words.data());
    const char* lowered = "";
    if (is_template && result == NVRTC_SUCCESS) nvrtcGetLoweredName(program, code.kernel.c_str(), &lowered);
    return joined({std::to_string(result), text_of(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog),
                   text_of(program, nvrtcGetPTXSize, nvrtcGetPTX), lowered},
                  std::string_view("\0", 1));
}

/// The newest architecture that NVRTC knows and a GPU of that capability runs.
int architecture_for(int capability) {
    int count = 0;
    check(nvrtcGetNumSupportedArchs(&count), "nvrtcGetNumSupportedArchs");
    std::vector<int> known(count);
    check(nvrtcGetSupportedArchs(known.data()), "nvrtcGetSupportedArchs");
    return *std::prev(std::upper_bound(known.begin() + 1, known.end(), capability));
}

/// Also gives the log.
std::pair<Compiled, std::string> compile_with(const Code& code, Build build, std::vector<std::string> options,
                                              std::chrono::seconds time_limit) {
    static std::once_flag preloaded;
    std::call_once(preloaded, [] { platform::preload_nvrtc_builtins(version().first, version().second); });

    // Nothing stops NVRTC while it expands a macro, so it runs in a process of its own.
    const Code complete = build == Build::support ? code : with_stand_ins(code);
    std::ranges::copy(options_for(code, build), std::back_inserter(options));
    const platform::ForkedResult answer =
        platform::call_forked([&] { return call_nvrtc(complete, options); }, time_limit, limits::compiler_bytes);
    const Message suspects = tr("Look for a macro or a template that expands without bounds");
    if (answer.end == platform::ForkedResult::End::timed_out)
        throw InputError(tr("{} takes over {} seconds to compile", code.file_name, time_limit.count()) + ". " +
                         suspects);
    const std::vector<std::string_view> parts = split(answer.text, '\0');
    const auto result = static_cast<nvrtcResult>(answer.end == platform::ForkedResult::End::crashed
                                                     ? NVRTC_ERROR_OUT_OF_MEMORY
                                                     : std::stoi(std::string(parts.at(0))));
    if (result == NVRTC_ERROR_OUT_OF_MEMORY) {
        throw InputError(tr("{} makes the compiler crash, or takes over {} to compile", code.file_name,
                            format_bytes(limits::compiler_bytes)) +
                         ". " + suspects);
    }
    const std::string log(trimmed(parts.at(1)));
    const std::vector<Diagnostic> diagnostics = diagnostics_in(log, name_for_nvrtc(code));
    if (result == NVRTC_ERROR_COMPILATION || result == NVRTC_ERROR_INVALID_OPTION)
        throw CompileError(tr("{} does not compile:\n{}", code.file_name, log), diagnostics);
    if (result != NVRTC_SUCCESS) throw SystemError(tr("NVRTC failed with {}: {}", nvrtcGetErrorString(result), log));
    return {{std::string(parts.at(2)), std::string(parts.at(3)), diagnostics}, log};
}

}  // namespace

Compiled compile(const Code& code, Build build, std::chrono::seconds time_limit) {
    // PTX for the oldest GPU that CUDA 13 supports runs on all of them.
    return compile_with(code, build, {"-arch=compute_75"}, time_limit).first;
}

std::map<std::string, RegisterUse> count_registers(const Code& code, int capability) {
    // NVRTC has ptxas built in, and runs it for a real architecture.
    return registers_in_log(
        compile_with(code, Build::optimised,
                     {fmt::format("-arch=sm_{}", architecture_for(capability)), "--ptxas-options=-v", "--no-cache"},
                     std::chrono::seconds(limits::compile_seconds))
            .second);
}

std::map<std::string, RegisterUse> registers_in_log(std::string_view log) {
    std::map<std::string, RegisterUse> uses;
    std::string symbol;
    for (const std::string_view line : split(log, '\n')) {
        const auto number_before = [&](std::string_view words) {
            u32 number = 0;
            if (const size_t end = line.find(words); end != std::string_view::npos)
                std::from_chars(line.data() + line.rfind(' ', end - 1) + 1, line.data() + end, number);
            return number;
        };
        if (line.find("Function properties for ") != std::string_view::npos) symbol = line.substr(line.rfind(' ') + 1);
        RegisterUse& use = uses[symbol];
        use.registers += number_before(" registers");
        use.local_bytes += number_before(" bytes stack frame");
        use.spill_stores += number_before(" bytes spill stores") / 4;
        use.spill_loads += number_before(" bytes spill loads") / 4;
    }
    return uses;
}

std::string nvrtc_version() {
    return fmt::format("{}.{}", version().first, version().second);
}

}  // namespace warplens
