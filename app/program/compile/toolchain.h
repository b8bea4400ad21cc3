#pragma once

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "platform/private_files.h"

namespace warplens {

/// Adds flags that spaces keep apart.
void append_flags(std::vector<std::string>& command, std::string_view flags);

/// nvcc, the host's compiler, and the files of stand_in/.
struct Toolchain {
    explicit Toolchain(const std::filesystem::path& nvcc_path);

    /// Changes with any tool, with their environment, and with the stand-in.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] std::vector<std::string> nvcc_command(std::string_view flags) const;

    std::filesystem::path nvcc;
    std::filesystem::path compiler;
    std::map<std::string, std::string> stand_in;
};

/// The temporary folder in which a program is built. The stand-in lies beside it, as ../stand_in.
class BuildFolder {
public:
    struct Finished {
        bool succeeded = false;
        std::string log;
    };

    BuildFolder(const Toolchain& tools, std::string program_name, std::stop_token stop);

    [[nodiscard]] const Toolchain& tools() const { return tools_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Runs a tool there. Throws InputError if it takes too long, and Cancelled.
    [[nodiscard]] Finished execute(const std::vector<std::string>& command) const;
    /// Compiles the stand-in for the runtime, or for one of stand_in/libraries, unless it is in the cache.
    [[nodiscard]] std::string stand_in_object(const std::string& library = "") const;

private:
    const Toolchain& tools_;
    std::string program_name_;
    std::stop_token stop_;
    platform::TemporaryFolder scratch_;
    std::filesystem::path path_;
};

}  // namespace warplens
