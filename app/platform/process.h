#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

namespace warplens::platform {

/// What the process writes to standard output during `work`, up to a mebibyte. None of it gets there.
std::string capture_output(const std::function<void()>& work);

/// Returns once the file's contents are on the disk.
void flush_to_disk(const std::filesystem::path& file);

bool may_write(const std::filesystem::path& file);

/// While it lives, no other can be had for that file, in any process.
class FileLock {
public:
    /// Makes the file if need be. Where locks do not work, it counts as held.
    explicit FileLock(const std::filesystem::path& file);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

    [[nodiscard]] bool is_held() const { return is_held_; }

private:
    int descriptor_;
    bool is_held_;
};

/// The processor time that the calling thread has had so far.
double thread_seconds();

/// Zeroed memory whose pages cost nothing until they are touched. Null when there is too little.
void* allocate_zeroed(size_t bytes);
void release(void* memory, size_t bytes);
/// The machine's main memory.
size_t memory_bytes();

}  // namespace warplens::platform
