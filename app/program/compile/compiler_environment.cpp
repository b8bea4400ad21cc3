#include "program/compile/compiler_environment.h"

#include <iomanip>
#include <sstream>

#include "base/text.h"
#include "platform/paths.h"
#include "program/sources/nvcc_line.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

void read_nvcc_flags(const char* variable, CompilerEnvironment& environment) {
    std::istringstream words(platform::environment(variable).value_or(""));
    for (std::string word; words >> std::quoted(word);) {
        const std::string name = word.starts_with("-I") ? "-I" : word.substr(0, word.find('='));
        const bool is_own = name == "-I" || name == "--include-path";
        const bool is_library = name == "-isystem" || name == "--system-include";
        if (!is_own && !is_library && !is_replaced_option(name)) {
            environment.flags.push_back(word);
            continue;
        }
        std::string value = word.substr(name.size());
        if (value.empty()) words >> std::quoted(value);
        if (value.starts_with('=')) value.erase(0, 1);
        if (is_replaced_option(name) || value.empty()) continue;
        for (const std::string_view entry : split(value, ',')) {
            const fs::path folder = fs::current_path() / entry;
            (is_own ? environment.include_folders : environment.library_folders).push_back(folder);
            if (is_library) environment.flags.insert(environment.flags.end(), {name, folder});
        }
    }
}

/// The compiler works in a folder of its own, so a relative path is made absolute. An empty one means ours.
void read_search_path(const std::string& variable, CompilerEnvironment& environment) {
    const std::optional<std::string> value = platform::environment(variable.c_str());
    if (!value) return;
    std::vector<std::string> libraries;
    for (const std::string_view entry : split(*value, ':')) {
        const fs::path folder = fs::absolute(entry.empty() ? "." : entry);
        if (variable == "CPATH" && !is_library_folder(folder)) {
            environment.include_folders.push_back(folder);
        } else {
            environment.library_folders.push_back(folder);
            libraries.push_back(folder);
        }
    }
    environment.settings.push_back(variable + "=" + joined(libraries, ":"));
}

CompilerEnvironment read_environment() {
    CompilerEnvironment environment{.settings = {"LC_ALL=C"}};
    for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
        read_nvcc_flags(variable, environment);
        environment.settings.push_back(fmt::format("{}=", variable));
    }
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
        read_search_path(variable, environment);
    for (const char* variable :
         {"LIBRARY_PATH", "LD_RUN_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "SOURCE_DATE_EPOCH"}) {
        if (const auto value = platform::environment(variable))
            environment.settings.push_back(fmt::format("{}={}", variable, *value));
    }
    return environment;
}

}  // namespace

const CompilerEnvironment& compiler_environment() {
    static const CompilerEnvironment environment = read_environment();
    return environment;
}

bool is_library_folder(const fs::path& folder) {
    return std::ranges::any_of(std::array{"cuda_runtime_api.h", "thrust/version.h", "stdio.h"},
                               [&](const char* header) {
                                   std::error_code ignored;
                                   return fs::exists(folder / header, ignored);
                               });
}

}  // namespace warplens
