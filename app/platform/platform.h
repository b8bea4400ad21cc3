#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// Where things are on this machine. Everything that is specific to one operating system lives behind this header.
namespace warplens::platform {

std::optional<std::string> environment(const char* name);

/// A file under kernels/, shaders/ or assets/, found from the program's own location or $WARPLENS_DATA.
std::filesystem::path data_path(const std::filesystem::path& relative);

std::filesystem::path font_path(const std::string& file_name);

/// Where unsaved edits are kept. It may not exist yet.
std::filesystem::path state_folder();

/// Absent when the bytes are not valid in that encoding.
std::optional<std::string> to_utf8(std::string bytes, const char* encoding);

/// Returns once the file's contents are on the disk.
void flush_to_disk(const std::filesystem::path& file);

/// The CUDA Toolkit's header folders; empty when there is no toolkit.
std::vector<std::filesystem::path> cuda_include_folders();

/// NVRTC opens its builtins library by name, ignoring the program's RPATH. Loading it first lets that succeed.
void preload_nvrtc_builtins(int major, int minor);

}  // namespace warplens::platform
