#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warplens::testing {

using Words = std::vector<std::string>;

/// A folder that is removed with its contents.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    std::string operator/(const std::string& name) const { return (path_ / name).string(); }
    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& contents) const;

private:
    std::filesystem::path path_;
};

struct Finished {
    int status = 0;
    std::string out;
    std::string err;
};

/// A running program, which is ended if it outlives this. `settings` are NAME=VALUE additions to its environment.
class Process {
public:
    explicit Process(const Words& command, const Words& settings = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    [[nodiscard]] std::string out() const;
    [[nodiscard]] std::string err() const;
    [[nodiscard]] pid_t id() const { return id_; }
    bool is_running();
    Finished wait();
    void signal(int number) const;

private:
    Scratch scratch_;
    pid_t id_ = 0;
    std::optional<int> status_;
};

/// The warplens beside the test program, followed by `arguments`.
Words warplens_command(const Words& arguments);
Finished run_warplens(const Words& arguments, const Words& settings = {});

}  // namespace warplens::testing
