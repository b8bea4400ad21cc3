#include "platform/process.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <sys/file.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <vector>

namespace warplens::platform {
namespace {

constexpr size_t huge_page = size_t{2} << 20;

size_t whole_pages(size_t bytes) {
    return (bytes + huge_page - 1) / huge_page * huge_page;
}

/// Sends standard output into a temporary file while it lives.
class Redirection {
public:
    Redirection() {
        std::fflush(stdout);
        if (file_ != nullptr) dup2(fileno(file_), STDOUT_FILENO);
    }
    ~Redirection() {
        std::fflush(stdout);
        dup2(saved_, STDOUT_FILENO);
        close(saved_);
        if (file_ != nullptr) std::fclose(file_);
    }
    Redirection(const Redirection&) = delete;
    Redirection& operator=(const Redirection&) = delete;

    [[nodiscard]] std::string written() const {
        constexpr off_t most_bytes = 1 << 20;
        if (file_ == nullptr) return "";
        std::fflush(stdout);
        std::string text(std::clamp<off_t>(lseek(STDOUT_FILENO, 0, SEEK_END), 0, most_bytes), '\0');
        text.resize(std::max<ssize_t>(0, pread(STDOUT_FILENO, text.data(), text.size(), 0)));
        return text;
    }

private:
    std::FILE* file_ = std::tmpfile();
    int saved_ = dup(STDOUT_FILENO);
};

}  // namespace

void guard_writes() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);  // It gets the lowest free number.
    }
    std::signal(SIGXFSZ, [](int) {});
}

std::string capture_output(const std::function<void()>& work) {
    const Redirection redirection;
    work();
    return redirection.written();
}

bool may_write(const std::filesystem::path& file) {
    return access(file.c_str(), W_OK) == 0;
}

bool is_disk_full(const std::filesystem::path& folder) {
    std::error_code ignored;
    const std::filesystem::space_info disk = std::filesystem::space(folder, ignored);
    return may_write(folder) && disk.capacity > 0 && disk.available == 0;
}

bool has_changed_since(const std::filesystem::path& file, std::chrono::system_clock::time_point then) {
    using namespace std::chrono;
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return false;
    const system_clock::time_point changed(seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec));
    return then <= changed && changed <= system_clock::now();
}

FileLock::FileLock(const std::filesystem::path& file)
    : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)),
      is_held_(flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {}

FileLock::~FileLock() {
    close(descriptor_);
}

void flush_to_disk(const std::filesystem::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

// Faulting in 4 KiB pages takes longer than the emulator takes to fill them.
void* allocate_zeroed(size_t bytes, bool is_sparse) {
    if (bytes < huge_page / 2) return std::calloc(bytes, 1);
    void* memory =
        mmap(nullptr, whole_pages(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    madvise(memory, whole_pages(bytes), is_sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    return memory;
}

void release(void* memory, size_t bytes) {
    if (bytes < huge_page / 2) {
        std::free(memory);
    } else {
        munmap(memory, whole_pages(bytes));
    }
}

size_t memory_bytes() {
    static const size_t bytes = [] {
        // A container may have less than the machine. The file says "max" if it has not.
        size_t allowed = 0;
        std::ifstream("/sys/fs/cgroup/memory.max") >> allowed;
        const auto installed = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
        return std::min({allowed > 0 ? allowed : installed, installed, address_space_bytes()});
    }();
    return bytes;
}

size_t address_space_bytes() {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur;
}

bool can_run_sanitizer() {
    // Trying it covers `ulimit -v`, `ulimit -d` and a kernel that never overcommits. These are plain system calls,
    // since warplens may itself be built with a sanitizer.
    constexpr size_t shadow_bytes = size_t{14} << 40;
    const long address = syscall(SYS_mmap, nullptr, shadow_bytes, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return address != -1 && syscall(SYS_munmap, address, shadow_bytes) == 0;
}

std::string random_hex(size_t bytes) {
    std::vector<unsigned char> random(bytes);
    if (getentropy(random.data(), bytes) != 0) throw std::system_error(errno, std::generic_category(), "getentropy");
    return fmt::format("{:02x}", fmt::join(random, ""));
}

std::string user_at_host() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    const passwd* const user = getpwuid(geteuid());
    return (user != nullptr ? fmt::format("{}@", user->pw_name) : "") + host.data();
}

double thread_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

}  // namespace warplens::platform
