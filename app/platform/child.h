#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/descriptor.h"

namespace warplens::platform {

/// The exit status of a process that a signal has ended is this, plus the signal's number.
constexpr int signal_status = 128;

/// Another program, running in a process group of its own. All of that group ends with this object, and with
/// warplens, even if that is killed.
/// No call waits for more than a moment, so that the caller can keep an eye on its limits.
class Child {
public:
    struct Options {
        std::vector<std::string> command;
        std::filesystem::path folder;       ///< Empty for ours.
        std::vector<std::string> settings;  ///< NAME=VALUE, in place of those of our environment.
        std::filesystem::path input;        ///< Empty for our own standard input.
        bool has_socket = false;            ///< To us, under protocol::descriptor.
        /// The executable, in place of the one that the command names. It runs from memory, so it needs no disk that
        /// has room and allows programs, and nobody can swap it.
        std::string_view executable;
    };
    using OutputSink = std::function<void(std::string_view text, bool is_error)>;

    /// Throws std::system_error if it cannot be started.
    Child(const Options& options, OutputSink output);
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// Each passes on any output first, and returns the bytes that it has moved. Absent once the child, and all that it
    /// has forked, have closed the socket.
    std::optional<size_t> receive(std::span<unsigned char> bytes);
    std::optional<size_t> send(std::span<const unsigned char> bytes);
    /// Passes on output. Once the child has ended, returns its exit status.
    std::optional<int> wait();
    /// The same, at once and with no output.
    [[nodiscard]] std::optional<int> status() const;

private:
    /// Returns whether the socket is ready for `events`.
    bool poll_for(short events, int milliseconds);
    static std::optional<size_t> outcome_of(long moved);

    OutputSink output_;
    int id_ = 0;
    Descriptor socket_;
    Descriptor lifeline_;  ///< See stand_in/lifeline.h.
    std::array<Descriptor, 2> pipes_;
};

/// From now on, Ctrl+C and a request to end only make `is_interrupted` true.
void catch_interrupts();
bool is_interrupted();
/// From now on, a terminal that hangs up only makes `has_lost_terminal` true, and a broken pipe is only an error.
void outlive_terminal();
bool has_lost_terminal();

}  // namespace warplens::platform
