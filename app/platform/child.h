#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warplens::platform {

/// Another program, running in a process group of its own. All of that group ends with this object.
/// No call waits for more than a moment, so that the caller can keep an eye on its limits.
class Child {
public:
    struct Options {
        std::vector<std::string> command;
        std::filesystem::path folder;       ///< Empty for ours.
        std::vector<std::string> settings;  ///< NAME=VALUE, in place of those of our environment.
        std::filesystem::path input;        ///< Empty for our own standard input.
        int socket_descriptor = -1;         ///< Where it finds a socket to us; -1 for none.
        std::string name;                   ///< Its argv[0], if that is not to be the command's first word.
    };
    using OutputSink = std::function<void(std::string_view text, bool is_error)>;

    /// Throws std::system_error.
    Child(const Options& options, OutputSink output);
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// Each passes on any output first, and returns the bytes that it has moved. Absent when the child has gone.
    std::optional<size_t> receive(std::span<unsigned char> bytes);
    std::optional<size_t> send(std::span<const unsigned char> bytes);
    /// Passes on output. Once the child has ended, returns its exit status, or 128 and the number of a signal.
    std::optional<int> wait();

private:
    /// Returns whether the socket is ready for `events`.
    bool poll_for(short events, int milliseconds);
    static std::optional<size_t> outcome_of(long moved);
    [[nodiscard]] std::optional<int> status() const;

    OutputSink output_;
    int id_ = 0;
    int socket_ = -1;
    std::array<int, 2> pipes_{-1, -1};
};

/// A folder that is removed with its contents. Throws std::system_error.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// From now on, Ctrl+C and a request to end only make `is_interrupted` true.
void catch_interrupts();
bool is_interrupted();

}  // namespace warplens::platform
