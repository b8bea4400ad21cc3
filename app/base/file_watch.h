#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warplens {

/// Notices when files change. It polls, which also works for editors that save by renaming, and on network folders.
class FileWatch {
public:
    /// `wake` is called on the watch's thread after a change.
    explicit FileWatch(std::function<void()> wake)
        : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { poll(stop); }) {}

    void watch(const std::vector<std::filesystem::path>& files);
    /// True once for each change.
    bool has_changed() { return changed_.exchange(false); }

private:
    using Stamps = std::vector<std::filesystem::file_time_type>;

    [[nodiscard]] Stamps stamps() const;
    void poll(const std::stop_token& stop);

    std::function<void()> wake_;
    std::mutex mutex_;
    std::condition_variable_any pause_;
    std::vector<std::filesystem::path> files_;
    Stamps known_;
    std::atomic<bool> changed_ = false;
    std::jthread thread_;
};

}  // namespace warplens
