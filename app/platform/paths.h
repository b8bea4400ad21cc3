#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// Where things are on this machine.
namespace warplens::platform {

std::optional<std::string> environment(const char* name);

/// A file under kernels/, shaders/ or assets/, found from the program's own location or $WARPLENS_DATA.
std::filesystem::path data_path(const std::filesystem::path& relative);

std::filesystem::path font_path(const std::string& file_name);

/// Where settings are kept. It may not exist yet.
std::filesystem::path config_folder();
/// Where unsaved edits and progress are kept. It may not exist yet.
std::filesystem::path state_folder();

/// Where compiled programs are kept. It may not exist yet.
std::filesystem::path cache_folder();

std::optional<std::filesystem::path> find_on_path(const std::string& program);

/// The nvcc beside NVRTC, or else one on the PATH or in /usr/local/cuda. Absent when there is none.
std::optional<std::filesystem::path> find_nvcc();

/// The user's language and country, such as "ko_KR.UTF-8"; empty when unknown.
std::string locale_name();

/// The folders of CUDA's headers: the toolkit's, or the fewer that are installed with warplens. Empty with neither.
std::vector<std::filesystem::path> cuda_include_folders();

/// NVRTC opens its builtins library by name, ignoring the program's RPATH. Loading it first lets that succeed.
void preload_nvrtc_builtins(int major, int minor);

}  // namespace warplens::platform
