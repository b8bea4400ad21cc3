#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warplens {

/// What the user's environment variables add to a compile, as a cluster's modules set them.
struct CompilerEnvironment {
    /// From NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, without those that choose the GPU's code or the host's compiler.
    std::vector<std::string> flags;
    /// From -I among those, and from CPATH. Their headers count as the program's own.
    std::vector<std::filesystem::path> include_folders;
    /// The folders of CUDA's and the system's headers that the variables name.
    std::vector<std::filesystem::path> library_folders;
    /// NAME=VALUE for the compiler, of each variable that can change what it makes.
    std::vector<std::string> settings;
};

const CompilerEnvironment& compiler_environment();

/// Whether it holds the headers of CUDA or of the C library, and so none of a program's own.
bool is_library_folder(const std::filesystem::path& folder);

}  // namespace warplens
