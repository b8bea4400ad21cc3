#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "platform/descriptor.h"

/// Folders and files on a machine that has other users, who must not be able to change what warplens runs.
namespace warplens::platform {

/// A folder of the user's own, which is removed with its contents. It lies under $TMPDIR, or else under /tmp, /var/tmp,
/// /dev/shm or the cache: the first that has room, is safe from other users, and has a path that a shell takes as it
/// is.
class TemporaryFolder {
public:
    /// Throws std::system_error when none will do.
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    Descriptor lock_;
};

/// Removes each TemporaryFolder whose process was killed.
void remove_abandoned_folders();

/// Makes the folder if need be, and closes it to other users. False if it cannot be made, or is someone else's.
bool make_private_folder(const std::filesystem::path& folder);

/// Absent if it cannot be read, or is someone else's.
std::optional<std::string> read_own_file(const std::filesystem::path& file);

}  // namespace warplens::platform
