#pragma once

#include <deque>
#include <mutex>

#include "base/clock.h"
#include "browser/patches.h"
#include "browser/server.h"

namespace warplens::browser {

/// Sends frames and messages to one tab, on a thread of its own.
/// The tab answers each patch once it has drawn it, and only a little may be unanswered. Frames that come meanwhile
/// replace each other. So a slow link shows fewer frames, and never falls behind.
class Sender {
public:
    explicit Sender(Link& link);
    /// Cuts the link.
    ~Sender();
    Sender(const Sender&) = delete;
    Sender& operator=(const Sender&) = delete;

    void show(std::shared_ptr<const Image> frame);
    void post(std::string message);
    /// Sends this, and then cuts the link.
    void post_last(std::string message);
    void note_drawn(size_t patches);
    /// Whether a frame is being packed, or a large patch is on its way over a quick link.
    [[nodiscard]] bool is_delivering() const;

private:
    struct Sent {
        size_t bytes = 0;
        Clock::time_point at;
    };

    void send_all(const std::stop_token& stop);
    /// Both give up the lock while they work, and return whether to go on.
    bool send_message(std::unique_lock<std::mutex>& lock);
    bool send_patch(std::unique_lock<std::mutex>& lock);
    [[nodiscard]] size_t bytes_in_flight() const;
    [[nodiscard]] bool has_room() const;
    [[nodiscard]] bool has_work() const;

    Link& link_;
    Patcher patcher_;
    Clock::time_point changed_at_;

    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::shared_ptr<const Image> frame_;  ///< Null once it has been sent.
    std::deque<std::string> messages_;
    bool is_ending_ = false;
    std::deque<Sent> unanswered_;
    bool is_slow_ = false;
    bool is_packing_ = false;
    std::jthread thread_;
};

}  // namespace warplens::browser
