#include "platform/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <system_error>
#include <utility>

#include "stand_in/lifeline.h"
#include "stand_in/protocol.h"

namespace warplens::platform {
namespace {

constexpr int moment_milliseconds = 50;
std::atomic<bool> interrupted = false;
std::atomic<bool> hung_up = false;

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

/// Gives it a number above those at which the child expects its socket and its lifeline.
Descriptor set_aside(int number) {
    constexpr int first_free = 10;
    const Descriptor original(number);
    Descriptor moved(fcntl(number, F_DUPFD_CLOEXEC, first_free));
    require(moved.is_open(), "cannot open a file");
    return moved;
}

struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        require(pipe2(ends.data(), O_CLOEXEC) == 0, "cannot make a pipe");
        reading = set_aside(ends[0]);
        writing = set_aside(ends[1]);
    }

    Descriptor reading;
    Descriptor writing;
};

Descriptor file_in_memory(std::string_view contents) {
    Descriptor file = set_aside(memfd_create("program", MFD_CLOEXEC));
    require(std::cmp_equal(write(file.number(), contents.data(), contents.size()), contents.size()),
            "cannot load the program");
    return file;
}

}  // namespace

Child::Child(const Options& options, OutputSink output) : output_(std::move(output)) {
    const std::vector<std::string> settings = environment_with(options.settings);
    const std::vector<char*> environment = pointers_to(settings);
    const std::vector<char*> arguments = pointers_to(options.command);
    const Descriptor executable = options.executable.empty() ? Descriptor() : file_in_memory(options.executable);
    Pipe out;
    Pipe err;
    Pipe lifeline;
    Pipe failure;  // Carries errno if the child cannot start, and otherwise closes as it does.
    std::array<int, 2> sockets{};
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0, "cannot make a socket");
    socket_ = Descriptor(sockets[0]);
    const Descriptor their_socket = set_aside(sockets[1]);

    id_ = fork();
    if (id_ == 0) {
        // Other threads may hold locks, so only system calls are safe here.
        setsid();
        protocol::hold_lifeline(dup2(lifeline.reading.number(), protocol::lifeline), -getpid());
        personality(ADDR_NO_RANDOMIZE);  // Each run then has the same addresses, which older sanitizers also need.
        const rlimit no_core_file{};
        setrlimit(RLIMIT_CORE, &no_core_file);
        if (!options.input.empty()) dup2(open(options.input.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(out.writing.number(), STDOUT_FILENO);
        dup2(err.writing.number(), STDERR_FILENO);
        if (options.has_socket) dup2(their_socket.number(), protocol::descriptor);
        if (options.folder.empty() || chdir(options.folder.c_str()) == 0) {
            executable.is_open() ? fexecve(executable.number(), arguments.data(), environment.data())
                                 : execvpe(arguments[0], arguments.data(), environment.data());
        }
        const int cause = errno;
        _exit(write(failure.writing.number(), &cause, sizeof cause) > 0 ? 0 : 1);
    }
    require(id_ > 0, "cannot start a process");
    failure.writing = Descriptor();
    int cause = 0;
    while (read(failure.reading.number(), &cause, sizeof cause) < 0 && errno == EINTR) {
    }
    if (cause != 0) {
        waitpid(id_, nullptr, 0);
        throw std::system_error(cause, std::generic_category(), "cannot start " + options.command[0]);
    }
    pipes_ = {std::move(out.reading), std::move(err.reading)};
    lifeline_ = std::move(lifeline.writing);
}

Child::~Child() {
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
}

std::optional<int> Child::status() const {
    // The process stays until the destructor, so that its number cannot go to another before the group is killed.
    siginfo_t info{};
    if (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
        return std::nullopt;
    return info.si_code == CLD_EXITED ? info.si_status : signal_status + info.si_status;
}

bool Child::poll_for(short events, int milliseconds) {
    std::array<pollfd, 3> watched{{{pipes_[0].number(), POLLIN, 0},
                                   {pipes_[1].number(), POLLIN, 0},
                                   {events == 0 ? -1 : socket_.number(), events, 0}}};
    if (poll(watched.data(), watched.size(), milliseconds) <= 0) return false;
    for (size_t index = 0; index < pipes_.size(); ++index) {
        if (watched.at(index).revents == 0) continue;
        std::array<char, 1 << 16> text;  // All that a pipe holds.
        const ssize_t length = read(pipes_.at(index).number(), text.data(), text.size());
        if (length > 0) output_({text.data(), static_cast<size_t>(length)}, index == 1);
        if (length == 0) pipes_.at(index) = Descriptor();
    }
    return watched[2].revents != 0;
}

std::optional<size_t> Child::outcome_of(long moved) {
    if (moved > 0) return moved;
    return moved < 0 && (errno == EAGAIN || errno == EINTR) ? std::optional<size_t>(0) : std::nullopt;
}

std::optional<size_t> Child::receive(std::span<unsigned char> bytes) {
    if (!poll_for(POLLIN, moment_milliseconds)) return 0;
    return outcome_of(recv(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT));
}

std::optional<size_t> Child::send(std::span<const unsigned char> bytes) {
    const std::optional<size_t> sent =
        outcome_of(::send(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL));
    if (sent == 0U) poll_for(POLLOUT, moment_milliseconds);
    return sent;
}

std::optional<int> Child::wait() {
    const std::optional<int> ended = status();
    const bool has_closed_output = std::ranges::none_of(pipes_, &Descriptor::is_open);
    const int patience = has_closed_output ? 1 : moment_milliseconds;
    poll_for(0, ended ? 0 : patience);
    return ended;
}

void catch_interrupts() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(number, [](int) { interrupted = true; });
}

void outlive_terminal() {
    std::signal(SIGHUP, [](int) { hung_up = true; });
    // A child would inherit SIG_IGN.
    std::signal(SIGPIPE, [](int) {});
}

bool has_lost_terminal() {
    return hung_up;
}

bool is_interrupted() {
    return interrupted;
}

}  // namespace warplens::platform
