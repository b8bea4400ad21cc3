#include "platform/private_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cctype>
#include <system_error>
#include <vector>

#include "platform/paths.h"

namespace warplens::platform {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_prefix = "warplens-";
/// A TemporaryFolder holds a lock on this file of its own, which the system lets go of however the process ends.
constexpr const char* lock_name = ".in-use";

std::vector<fs::path> temporary_places() {
    std::vector<fs::path> places{"/tmp", "/var/tmp", "/dev/shm", cache_folder()};
    std::error_code ignored;
    if (const auto chosen = environment("TMPDIR")) places.insert(places.begin(), fs::canonical(*chosen, ignored));
    return places;
}

/// nvcc hands its working folder to a shell.
bool has_plain_path(const fs::path& place) {
    return place.is_absolute() && std::ranges::all_of(place.native(), [](unsigned char letter) {
               return std::isalnum(letter) != 0 ||
                      std::string_view("/._-+@").find(static_cast<char>(letter)) != std::string_view::npos;
           });
}

/// Whoever may write to a folder may also swap what it holds, unless it is sticky.
bool is_safe_from_others(const fs::path& place) {
    struct stat status{};
    return stat(place.c_str(), &status) == 0 && (status.st_uid == 0 || status.st_uid == geteuid()) &&
           ((status.st_mode & (S_IWGRP | S_IWOTH)) == 0 || (status.st_mode & S_ISVTX) != 0);
}

bool has_room(const fs::path& place) {
    constexpr std::uintmax_t least_bytes = std::uintmax_t{64} << 20;
    std::error_code ignored;
    return fs::space(place, ignored).available >= least_bytes;
}

bool is_own_folder(const fs::path& folder) {
    struct stat status{};
    return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
    for (const fs::path& place : temporary_places()) {
        if (!has_plain_path(place) || !is_safe_from_others(place) || !has_room(place)) continue;
        std::string pattern = (place / folder_prefix).string() + "XXXXXX";
        if (mkdtemp(pattern.data()) == nullptr) continue;
        path_ = pattern;
        // It gets its name only once it is locked, so that no other warplens takes the folder for abandoned.
        const fs::path unnamed = path_ / ".locking";
        lock_ = Descriptor(open(unnamed.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
        std::error_code ignored;
        if (flock(lock_.number(), LOCK_EX | LOCK_NB) == 0) fs::rename(unnamed, path_ / lock_name, ignored);
        if (lock_.is_open()) return;
        fs::remove(path_, ignored);
    }
    throw std::system_error(std::make_error_code(std::errc::no_space_on_device),
                            "cannot make a temporary folder. Set TMPDIR to one of your own, with 64 MiB free");
}

TemporaryFolder::~TemporaryFolder() {
    lock_ = Descriptor();  // On a network's disk, a file that is still open would keep its folder.
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void remove_abandoned_folders() {
    std::error_code ignored;
    for (const fs::path& place : temporary_places()) {
        for (fs::directory_iterator entry(place, ignored), end; entry != end; entry.increment(ignored)) {
            const fs::path& folder = entry->path();
            if (!folder.filename().native().starts_with(folder_prefix) || !is_own_folder(folder)) continue;
            const bool is_abandoned = flock(Descriptor(open((folder / lock_name).c_str(), O_RDWR | O_CLOEXEC)).number(),
                                            LOCK_EX | LOCK_NB) == 0;
            if (is_abandoned) fs::remove_all(folder, ignored);
        }
    }
}

bool make_private_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    const fs::path real = fs::canonical(folder, error);
    return is_own_folder(real) && chmod(real.c_str(), S_IRWXU) == 0;
}

std::optional<std::string> read_own_file(const fs::path& file) {
    const Descriptor opened(open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    struct stat status{};
    if (fstat(opened.number(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return std::nullopt;
    std::string contents(status.st_size, '\0');
    if (read(opened.number(), contents.data(), contents.size()) != status.st_size) return std::nullopt;
    return contents;
}

}  // namespace warplens::platform
