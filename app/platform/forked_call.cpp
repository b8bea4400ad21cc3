#include "platform/forked_call.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <system_error>

namespace warplens::platform {
namespace {

using Clock = std::chrono::steady_clock;

size_t mapped_bytes() {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * static_cast<size_t>(getpagesize());
}

[[noreturn]] void answer(const std::function<std::string()>& work, int pipe, size_t most_bytes) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit memory{most_bytes, most_bytes};
    const rlimit no_core_file{};
    setrlimit(RLIMIT_AS, &memory);
    setrlimit(RLIMIT_CORE, &no_core_file);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    // Our locks and pipes would otherwise stay open for as long as it runs.
    syscall(SYS_close_range, STDERR_FILENO + 1, pipe - 1, 0);
    syscall(SYS_close_range, pipe + 1, ~0U, 0);
    const std::string text = work();
    for (std::string_view left = text; !left.empty();) {
        const ssize_t written = write(pipe, left.data(), left.size());
        if (written < 0 && errno != EINTR) _exit(1);
        if (written > 0) left.remove_prefix(static_cast<size_t>(written));
    }
    _exit(0);
}

}  // namespace

ForkedResult call_forked(const std::function<std::string()>& work, std::chrono::seconds time_limit, size_t more_bytes) {
    const size_t most_bytes = mapped_bytes() + more_bytes;
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    const pid_t id = fork();
    if (id == 0) answer(work, ends[1], most_bytes);
    const int cause = errno;
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        throw std::system_error(cause, std::generic_category(), "cannot start a process");
    }

    ForkedResult result{.end = ForkedResult::End::timed_out};
    for (const Clock::time_point deadline = Clock::now() + time_limit; Clock::now() < deadline;) {
        constexpr int moment_milliseconds = 100;
        pollfd watched{ends[0], POLLIN, 0};
        if (poll(&watched, 1, moment_milliseconds) <= 0) continue;
        std::array<char, 1 << 16> part;
        const ssize_t length = read(ends[0], part.data(), part.size());
        if (length > 0) result.text.append(part.data(), static_cast<size_t>(length));
        if (length != 0) continue;
        result.end = ForkedResult::End::returned;
        break;
    }
    close(ends[0]);
    if (result.end == ForkedResult::End::timed_out) kill(id, SIGKILL);
    int status = 0;
    while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
    }
    if (result.end == ForkedResult::End::returned && status != 0) result.end = ForkedResult::End::crashed;
    return result;
}

}  // namespace warplens::platform
