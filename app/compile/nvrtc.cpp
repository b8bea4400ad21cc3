#include "compile/nvrtc.h"

#include <fmt/format.h>
#include <nvrtc.h>

#include <mutex>

#include "model/words.h"
#include "system/platform.h"

namespace warplens {
namespace {

void check(nvrtcResult result, std::string_view call) {
    if (result != NVRTC_SUCCESS) throw SystemError(fmt::format("{} failed: {}", call, nvrtcGetErrorString(result)));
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
    if (build == Build::optimised) options.emplace_back("-lineinfo");
    if (build == Build::support) {
        options.insert(options.end(), {"-rdc=true", "-I" + platform::data_path("kernels").string()});
    }
    for (const auto& folder : platform::cuda_include_folders()) options.push_back("-I" + folder.string());
    for (const auto& [name, value] : code.defines) options.push_back(fmt::format("-D{}={}", name, value));
    return options;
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
    check(nvrtcCreateProgram(&handle, code.text.c_str(), code.file_name.c_str(), 0, nullptr, nullptr),
          "nvrtcCreateProgram");
    const Program program(handle);
    const bool is_template = code.kernel.find('<') != std::string::npos;
    if (is_template) check(nvrtcAddNameExpression(handle, code.kernel.c_str()), "nvrtcAddNameExpression");

    const std::vector<std::string> options = options_for(code, build);
    std::vector<const char*> pointers;
    pointers.reserve(options.size());
    for (const std::string& option : options) pointers.push_back(option.c_str());
    const nvrtcResult result = nvrtcCompileProgram(handle, static_cast<int>(pointers.size()), pointers.data());
    if (result != NVRTC_SUCCESS) {
        const std::string log(trimmed(text_of(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog)));
        if (result == NVRTC_ERROR_COMPILATION || result == NVRTC_ERROR_INVALID_OPTION) {
            throw InputError(fmt::format("{} does not compile:\n{}", code.file_name, log));
        }
        throw SystemError(fmt::format("NVRTC failed with {}: {}", nvrtcGetErrorString(result), log));
    }

    Compiled compiled{text_of(program, nvrtcGetPTXSize, nvrtcGetPTX), ""};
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
