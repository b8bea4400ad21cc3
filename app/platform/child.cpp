#include "platform/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <system_error>
#include <utility>

namespace warplens::platform {
namespace {

constexpr int moment_milliseconds = 50;
constexpr int cannot_start = 127;
std::atomic<bool> interrupted = false;

void require(bool succeeded, const char* what) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(std::vector<std::string> settings) {
    const auto name_of = [](std::string_view setting) { return setting.substr(0, setting.find('=')); };
    for (char* const* setting = environ; *setting != nullptr; ++setting) {
        if (std::ranges::count(settings, name_of(*setting), name_of) == 0) settings.emplace_back(*setting);
    }
    return settings;
}

}  // namespace

Child::Child(const Options& options, OutputSink output) : output_(std::move(output)) {
    const std::vector<std::string> settings = environment_with(options.settings);
    const std::vector<char*> environment = pointers_to(settings);
    std::vector<char*> arguments = pointers_to(options.command);
    if (!options.name.empty()) arguments[0] = const_cast<char*>(options.name.c_str());
    std::array<int, 2> out{};
    std::array<int, 2> err{};
    std::array<int, 2> sockets{};
    require(pipe2(out.data(), O_CLOEXEC) == 0 && pipe2(err.data(), O_CLOEXEC) == 0, "cannot make a pipe");
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0, "cannot make a socket");

    id_ = fork();
    if (id_ == 0) {
        // Other threads may hold locks, so only system calls are safe here.
        setsid();
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        personality(ADDR_NO_RANDOMIZE);  // Each run then has the same addresses, which older sanitizers also need.
        const rlimit no_core_file{};
        setrlimit(RLIMIT_CORE, &no_core_file);
        if (!options.input.empty()) dup2(open(options.input.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        dup2(err[1], STDERR_FILENO);
        if (options.socket_descriptor >= 0) dup2(sockets[1], options.socket_descriptor);
        if (options.folder.empty() || chdir(options.folder.c_str()) == 0)
            execvpe(options.command[0].c_str(), arguments.data(), environment.data());
        _exit(cannot_start);
    }
    for (const int theirs : {out[1], err[1], sockets[1]}) close(theirs);
    pipes_ = {out[0], err[0]};
    socket_ = sockets[0];
    require(id_ > 0, "cannot start a process");
}

Child::~Child() {
    kill(-id_, SIGKILL);
    kill(id_, SIGKILL);  // It may not have made its group yet.
    waitpid(id_, nullptr, 0);
    for (const int ours : {pipes_[0], pipes_[1], socket_}) close(ours);
}

std::optional<int> Child::status() const {
    // The process stays until the destructor, so that its number cannot go to another before the group is killed.
    siginfo_t info{};
    if (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
        return std::nullopt;
    return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
}

bool Child::poll_for(short events, int milliseconds) {
    std::array<pollfd, 3> watched{
        {{pipes_[0], POLLIN, 0}, {pipes_[1], POLLIN, 0}, {events == 0 ? -1 : socket_, events, 0}}};
    if (poll(watched.data(), watched.size(), milliseconds) <= 0) return false;
    for (size_t index = 0; index < pipes_.size(); ++index) {
        if (watched.at(index).revents == 0) continue;
        std::array<char, 1 << 16> text;  // All that a pipe holds.
        const ssize_t length = read(pipes_.at(index), text.data(), text.size());
        if (length > 0) output_({text.data(), static_cast<size_t>(length)}, index == 1);
        if (length == 0) close(std::exchange(pipes_.at(index), -1));
    }
    return watched[2].revents != 0;
}

std::optional<size_t> Child::outcome_of(long moved) {
    if (moved > 0) return moved;
    return moved < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<size_t>(0) : std::nullopt;
}

std::optional<size_t> Child::receive(std::span<unsigned char> bytes) {
    if (!poll_for(POLLIN, moment_milliseconds)) return status() ? std::nullopt : std::optional<size_t>(0);
    return outcome_of(recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT));
}

std::optional<size_t> Child::send(std::span<const unsigned char> bytes) {
    const std::optional<size_t> sent =
        outcome_of(::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL));
    if (sent != 0U) return sent;
    return !poll_for(POLLOUT, moment_milliseconds) && status() ? std::nullopt : sent;
}

std::optional<int> Child::wait() {
    const std::optional<int> ended = status();
    const bool has_closed_output = pipes_[0] < 0 && pipes_[1] < 0;
    const int patience = has_closed_output ? 1 : moment_milliseconds;
    poll_for(0, ended ? 0 : patience);
    return ended;
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
    std::string pattern = (parent / "warplens-XXXXXX").string();
    require(mkdtemp(pattern.data()) != nullptr, "cannot make a temporary folder");
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

void catch_interrupts() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(number, [](int) { interrupted = true; });
}

bool is_interrupted() {
    return interrupted;
}

}  // namespace warplens::platform
