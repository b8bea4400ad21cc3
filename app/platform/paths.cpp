#include "platform/paths.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>
#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

#include <cstdint>
#include <sstream>
#include <stdexcept>

namespace warplens::platform {
namespace {

namespace fs = std::filesystem;

bool present(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

void add_with_ancestors(std::vector<fs::path>& folders, fs::path folder) {
    for (int level = 0; level < 4 && folder.has_relative_path(); ++level, folder = folder.parent_path()) {
        folders.insert(folders.end(), {folder, folder / "share/warplens"});
    }
}

fs::path nvrtc_folder() {
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(&nvrtcVersion), &library) == 0) return {};
    return fs::weakly_canonical(library.dli_fname).parent_path();
}

/// The folders at and above the program, then those above NVRTC, where an environment or a toolkit has its root.
const std::vector<fs::path>& roots() {
    static const std::vector<fs::path> folders = [] {
        std::vector<fs::path> found;
        if (const auto chosen = environment("WARPLENS_DATA")) found.emplace_back(*chosen);
        add_with_ancestors(found, fs::read_symlink("/proc/self/exe").parent_path());
        add_with_ancestors(found, nvrtc_folder());
        return found;
    }();
    return folders;
}

fs::path user_folder(const char* variable, const char* under_home) {
    if (const auto chosen = environment(variable)) return fs::path(*chosen) / "warplens";
    if (const auto home = environment("HOME")) return fs::path(*home) / under_home / "warplens";
    static const fs::path home = [] {
        const passwd* const user = getpwuid(geteuid());
        return fs::path(user != nullptr ? user->pw_dir : "/");
    }();
    return home / under_home / "warplens";
}

std::optional<fs::path> find_under_roots(const fs::path& relative) {
    for (const fs::path& root : roots()) {
        if (present(root / relative)) return root / relative;
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> environment(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

fs::path data_path(const fs::path& relative) {
    if (const auto lessons = find_under_roots("assets/lessons")) return lessons->parent_path().parent_path() / relative;
    throw std::runtime_error(
        "the folder assets/lessons is not beside or above the program. Set WARPLENS_DATA to the folder "
        "that holds assets, kernels, shaders and stand_in");
}

fs::path font_path(const std::string& file_name) {
    if (const auto found = find_under_roots(fs::path("fonts") / file_name)) return *found;
    std::error_code ignored;
    for (const auto& entry : fs::recursive_directory_iterator("/usr/share/fonts", ignored)) {
        if (entry.path().filename() == file_name) return entry.path();
    }
    return {};
}

fs::path config_folder() {
    return user_folder("XDG_CONFIG_HOME", ".config");
}
fs::path state_folder() {
    return user_folder("XDG_STATE_HOME", ".local/state");
}

fs::path cache_folder() {
    return user_folder("XDG_CACHE_HOME", ".cache");
}

std::optional<fs::path> find_on_path(const std::string& program) {
    std::istringstream folders(environment("PATH").value_or(""));
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (!folder.empty() && present(fs::path(folder) / program)) return fs::absolute(fs::path(folder) / program);
    }
    return std::nullopt;
}

std::optional<fs::path> find_nvcc() {
    if (const auto chosen = environment("WARPLENS_NVCC"))
        return present(*chosen) ? std::optional(fs::absolute(*chosen)) : std::nullopt;
    // An environment keeps its toolkit under targets/, and the nvcc that knows its compiler at the top.
    std::optional<fs::path> outermost;
    for (fs::path folder = nvrtc_folder(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (present(folder / "bin/nvcc") && (!outermost || present(folder / "conda-meta")))
            outermost = folder / "bin/nvcc";
    }
    if (outermost) return outermost;
    const fs::path usual = "/usr/local/cuda/bin/nvcc";
    if (auto listed = find_on_path("nvcc")) return listed;
    return present(usual) ? std::optional(usual) : std::nullopt;
}

std::string locale_name() {
    for (const char* name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
        if (const auto value = environment(name)) return *value;
    }
    return "";
}

std::vector<fs::path> cuda_include_folders() {
    const auto header = find_under_roots("include/cuda_fp16.h");
    if (!header) return {};
    return {header->parent_path(), header->parent_path() / "cccl"};
}

void preload_nvrtc_builtins(int major, int minor) {
    const fs::path library = nvrtc_folder() / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor);
    dlopen(library.c_str(), RTLD_NOW | RTLD_GLOBAL);  // If this fails, NVRTC searches by itself and reports the lack.
}

}  // namespace warplens::platform
