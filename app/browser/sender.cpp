#include "browser/sender.h"

#include <nlohmann/json.hpp>

namespace warplens::browser {
namespace {

using namespace std::chrono_literals;

/// Two patches keep a link busy while the answer to the first is on its way. Small ones may be more.
constexpr size_t least_in_flight = 2;
constexpr size_t most_in_flight = 8;
constexpr size_t most_bytes_in_flight = 48'000;
constexpr size_t large_patch_bytes = 20'000;
constexpr auto rest = 150ms;
constexpr auto slow_answer = 80ms;

/// A line of JSON, and then the picture.
std::string patch_message(const Patch& patch) {
    const nlohmann::json head{
        {"width", patch.width}, {"height", patch.height}, {"tile", tile_side}, {"runs", patch.runs}};
    return head.dump() + "\n" + patch.picture;
}

}  // namespace

Sender::Sender(Link& link) : link_(link), thread_([this](const std::stop_token& stop) { send_all(stop); }) {}

Sender::~Sender() {
    link_.cut();
}

void Sender::show(std::shared_ptr<const Image> frame) {
    const std::scoped_lock lock(mutex_);
    frame_ = std::move(frame);
    changed_.notify_one();
}

void Sender::post(std::string message) {
    constexpr size_t most_waiting = 1000;
    const std::scoped_lock lock(mutex_);
    // A tab that has stopped reading gets a fresh start when it connects again.
    if (messages_.size() >= most_waiting) return link_.cut();
    messages_.push_back(std::move(message));
    changed_.notify_one();
}

void Sender::post_last(std::string message) {
    const std::scoped_lock lock(mutex_);
    messages_ = {std::move(message)};
    is_ending_ = true;
    changed_.notify_one();
}

void Sender::note_drawn(size_t patches) {
    const std::scoped_lock lock(mutex_);
    for (; patches > 0 && !unanswered_.empty(); --patches) {
        is_slow_ = Clock::now() - unanswered_.front().at > slow_answer;
        unanswered_.pop_front();
        changed_.notify_one();
    }
}

bool Sender::is_delivering() const {
    const std::scoped_lock lock(mutex_);
    return !is_slow_ && (frame_ || is_packing_ || bytes_in_flight() > large_patch_bytes);
}

size_t Sender::bytes_in_flight() const {
    size_t bytes = 0;
    for (const Sent& sent : unanswered_) bytes += sent.bytes;
    return bytes;
}

bool Sender::has_room() const {
    return unanswered_.size() < (bytes_in_flight() < most_bytes_in_flight ? most_in_flight : least_in_flight);
}

bool Sender::has_work() const {
    const bool refines = !patcher_.is_exact() && Clock::now() >= changed_at_ + rest;
    return !messages_.empty() || (has_room() && (frame_ || refines));
}

void Sender::send_all(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
        const auto is_due = [&] { return has_work(); };
        const bool awaits_rest = Clock::now() < changed_at_ + rest;
        const bool is_ready = awaits_rest ? changed_.wait_until(lock, stop, changed_at_ + rest, is_due)
                                          : changed_.wait(lock, stop, is_due);
        if (is_ready && !(messages_.empty() ? send_patch(lock) : send_message(lock))) return link_.cut();
    }
}

bool Sender::send_message(std::unique_lock<std::mutex>& lock) {
    const std::string message = std::move(messages_.front());
    messages_.pop_front();
    lock.unlock();
    const bool is_sent = link_.send_text(message);
    lock.lock();
    return is_sent && !(is_ending_ && messages_.empty());
}

bool Sender::send_patch(std::unique_lock<std::mutex>& lock) {
    std::shared_ptr<const Image> frame = std::exchange(frame_, nullptr);
    const bool refines = !frame;
    const Jpeg kind = is_slow_ ? Jpeg::small : Jpeg::quick;
    is_packing_ = !refines;
    lock.unlock();
    const std::optional<Patch> patch = refines ? patcher_.refinement() : patcher_.changes_to(std::move(frame), kind);
    const std::string message = patch ? patch_message(*patch) : "";
    lock.lock();
    is_packing_ = false;
    if (!patch) return true;
    if (!refines) changed_at_ = Clock::now();
    unanswered_.push_back({message.size(), Clock::now()});
    lock.unlock();
    const bool is_sent = link_.send_bytes(message);
    lock.lock();
    return is_sent;
}

}  // namespace warplens::browser
