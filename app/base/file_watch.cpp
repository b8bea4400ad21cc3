#include "base/file_watch.h"

namespace warplens {

FileWatch::Stamps FileWatch::stamps() const {
    Stamps found;
    std::error_code ignored;
    for (const auto& file : files_) found.push_back(std::filesystem::last_write_time(file, ignored));
    return found;
}

void FileWatch::watch(const std::vector<std::filesystem::path>& files) {
    const std::scoped_lock lock(mutex_);
    if (files == files_) return;
    files_ = files;
    known_ = stamps();
    changed_ = false;
}

void FileWatch::poll(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!pause_.wait_for(lock, stop, std::chrono::milliseconds(120), [&] { return stop.stop_requested(); })) {
        const Stamps now = stamps();
        // A file that is missing is usually in the middle of being saved.
        if (now == known_ || now.front() == std::filesystem::file_time_type::min()) continue;
        known_ = now;
        changed_ = true;
        wake_();
    }
}

}  // namespace warplens
