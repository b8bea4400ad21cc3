#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <thread>

namespace warplens {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

inline double seconds_until(Clock::time_point moment) {
    return -seconds_since(moment);
}

/// Gives a stop token that fires when another does, or else after some time.
class Deadline {
public:
    Deadline(const std::stop_token& outer, std::chrono::duration<double> time)
        : pass_on_(outer, [this] { source_.request_stop(); }), timer_([this, time](const std::stop_token& ended) {
              std::mutex mutex;
              std::unique_lock lock(mutex);
              std::condition_variable_any().wait_for(lock, ended, time, [] { return false; });
              source_.request_stop();
          }) {}

    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

private:
    std::stop_source source_;
    std::stop_callback<std::function<void()>> pass_on_;
    std::jthread timer_;
};

}  // namespace warplens
