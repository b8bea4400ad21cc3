#include "platform/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace warplens::platform {

namespace {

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

std::string capture_output(const std::function<void()>& work) {
    const Redirection redirection;
    work();
    return redirection.written();
}

void flush_to_disk(const std::filesystem::path& file) {
    const int descriptor = open(file.c_str(), O_RDONLY);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

}  // namespace warplens::platform
