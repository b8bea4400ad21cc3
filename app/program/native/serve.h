#pragma once

#include <list>

#include "program/checks/program_checks.h"
#include "program/native/remote_host.h"

namespace warplens {

/// Answers a program's requests. Each of its processes that uses CUDA has a Runtime, and all share one trace.
class Server {
public:
    Server(Launcher& launcher, RemoteHost& program, OwnFiles& files, ProgramTrace& trace, RuntimeOptions options);

    /// Until the channel closes. Throws what a Runtime does, with the call's line.
    void serve();
    /// `exit_status` is absent for a program that was stopped.
    void finish(std::optional<int> exit_status);

    /// False if the program has ended before any of its own code ran.
    [[nodiscard]] bool has_started() const { return has_started_; }
    /// That of the latest request.
    Runtime& runtime() { return *latest_; }

private:
    Runtime& add_runtime();
    Runtime& runtime_of(u32 process);

    Launcher& launcher_;
    RemoteHost& program_;
    OwnFiles& files_;
    ProgramTrace& trace_;
    RuntimeOptions options_;
    std::list<Runtime> runtimes_;
    std::list<ProgramChecks> checks_;  ///< One for each.
    std::map<u32, Runtime*> by_process_;
    Runtime* latest_ = &add_runtime();
    /// The program registers its kernels and variables before main, and so before any fork.
    std::vector<protocol::Request> registrations_;
    bool has_started_ = false;
};

}  // namespace warplens
