#pragma once

#include <filesystem>

#include "platform/private_files.h"
#include "program/runtime/device_code.h"

namespace warplens {

/// All that compiling a whole program needs.
struct ProgramSource {
    struct File {
        std::string name;
        std::string text;
        std::filesystem::path folder;  ///< Where its headers are found; empty for nowhere.
    };

    std::vector<File> files;
    std::vector<std::filesystem::path> include_folders;
    std::map<std::string, std::string> defines;
    std::map<std::string, std::string> headers;  ///< By name, for code that has no folder.
    int capability = 90;                         ///< Of the GPU that it runs on or is estimated for, as in sm_90.
    bool fuses_products = true;                  ///< As nvcc does without --fmad=false.

    bool optimises_host = false;         ///< As with -O1 and up.
    bool links_device_code = false;      ///< As with -rdc=true.
    bool has_stream_per_thread = false;  ///< As with --default-stream per-thread.
    std::vector<std::string> flags;      ///< Further ones for nvcc.
    std::vector<std::string> libraries;  ///< As -l and -L, for what neither the program nor warplens defines.

    /// Holds the files, where they had to be written out to be compiled.
    std::shared_ptr<platform::TemporaryFolder> scratch;

    [[nodiscard]] bool has_several_cuda_files() const;
    /// The files' folders, the others, those of the environment, and last the root, for absolute includes.
    [[nodiscard]] std::vector<std::filesystem::path> folders() const;
    /// `defines`, as lines of code.
    [[nodiscard]] std::string definitions() const;
};

constexpr u64 largest_header_bytes = u64{16} << 20;

/// A program is compiled in a folder of this name, in which its folders are linked as include0, include1 and so on.
/// So nvcc, which hands paths to a shell, never sees one of the user's, and a path in its output shows whose file it
/// is.
constexpr std::string_view build_folder_name = "warplens-program";
std::string link_name(size_t folder);
/// The real file behind "include2/util.h". Absent for any other path.
std::optional<std::filesystem::path> linked_file(const ProgramSource& source, std::string_view path);

/// Finds the program's own files by the paths that the compiler has given them, and lists them in a trace.
class OwnFiles {
public:
    OwnFiles(const ProgramSource& source, ProgramTrace& trace);

    std::optional<OwnFile> find(const std::string& path);
    [[nodiscard]] std::string_view text(u32 index) const { return texts_.at(index); }

private:
    [[nodiscard]] OwnFile file_at(u32 index) const;
    u32 add(const std::string& path, const std::string& name, const std::filesystem::path& on_disk, std::string text);

    const ProgramSource& source_;
    ProgramTrace& trace_;
    std::map<std::string, u32> by_path_;
    std::map<u32, std::string> texts_;
};

}  // namespace warplens
