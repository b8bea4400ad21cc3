#pragma once

#include <atomic>
#include <cmath>
#include <optional>

#include "base/clock.h"
#include "base/text.h"

namespace warplens {

/// How far the emulator has come with its latest run. Any thread may ask.
class Progress {
public:
    void start() {
        share_ = 0;
        started_at_ = Clock::now();
    }
    void set(double share) { share_.store(share, std::memory_order_relaxed); }

    /// Of the blocks.
    [[nodiscard]] double share() const { return share_; }
    [[nodiscard]] double seconds_running() const { return seconds_since(started_at_); }
    /// If the other blocks take as long as these did. Absent while there is too little to go by, or nothing left.
    [[nodiscard]] std::optional<double> seconds_left() const {
        constexpr double shortest_guide = 0.3;
        const double done = share();
        const double seconds = seconds_running();
        return done > 0 && done < 1 && seconds > shortest_guide ? std::optional(seconds * (1 - done) / done)
                                                                : std::nullopt;
    }

private:
    std::atomic<double> share_ = 0;
    std::atomic<Clock::time_point> started_at_ = Clock::now();
};

/// "about 12 s left", or nothing.
inline Message time_left(const Progress& progress) {
    constexpr double many_seconds = 100;
    const std::optional<double> seconds = progress.seconds_left();
    if (!seconds) return {};
    return *seconds < many_seconds ? tr("about {:.0f} s left", std::ceil(*seconds))
                                   : tr("about {:.0f} min left", *seconds / 60);
}

}  // namespace warplens
