#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>

namespace warplens::platform {

/// Makes two kinds of failed write into errors: one to a standard stream that the caller has closed, whose number would
/// go to the next file that is opened, and one past `ulimit -f`, which would end the process.
void guard_writes();

/// What the process writes to standard output during `work`, up to a mebibyte. None of it gets there.
std::string capture_output(const std::function<void()>& work);

/// Returns once the file's contents are on the disk.
void flush_to_disk(const std::filesystem::path& file);

bool may_write(const std::filesystem::path& file);

/// False for a folder that may not be written to anyway.
bool is_disk_full(const std::filesystem::path& folder);

/// Whether the file was written, made or renamed between then and now. No program can set that time back.
bool has_changed_since(const std::filesystem::path& file, std::chrono::system_clock::time_point then);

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

/// So many bytes that nobody can guess, in hexadecimal. Throws std::system_error.
std::string random_hex(size_t bytes);

/// Such as "ada@login2.example.edu", as ssh takes it.
std::string user_at_host();

/// The processor time that the calling thread has had so far.
double thread_seconds();

/// Zeroed memory whose pages cost nothing until they are touched. Null when there is too little. Pages are huge,
/// which is faster, unless `is_sparse` says that little of the memory will be touched.
void* allocate_zeroed(size_t bytes, bool is_sparse = false);
void release(void* memory, size_t bytes);
/// The machine's main memory, or as much of it as this process may have.
size_t memory_bytes();
/// What `ulimit -v` allows; the largest number if there is no limit.
size_t address_space_bytes();
/// Whether a process may set aside the terabytes of addresses that AddressSanitizer needs.
bool can_run_sanitizer();

}  // namespace warplens::platform
