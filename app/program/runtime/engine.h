#pragma once

#include <algorithm>
#include <map>

namespace warplens {

/// A part of the GPU that does one thing at a time: a copy engine, or all its SMs together.
class Engine {
public:
    /// Books the earliest gap from `ready` on that is long enough, and returns its start. Work of one stream may pass
    /// work of another that was queued first and is still waiting.
    double book(double ready, double seconds) {
        auto next = bookings_.upper_bound(ready);
        if (next != bookings_.begin()) ready = std::max(ready, std::prev(next)->second);
        for (; next != bookings_.end() && next->first < ready + seconds; ++next) ready = std::max(ready, next->second);
        if (seconds <= 0) return ready;
        if (next != bookings_.begin() && std::prev(next)->second == ready) {
            std::prev(next)->second += seconds;
        } else {
            bookings_.emplace(ready, ready + seconds);
        }
        return ready;
    }

    /// Nothing will be booked before that time any more.
    void forget_until(double time) {
        while (!bookings_.empty() && bookings_.begin()->second <= time) bookings_.erase(bookings_.begin());
    }

private:
    std::map<double, double> bookings_;  ///< From each start to its end. They do not overlap.
};

}  // namespace warplens
