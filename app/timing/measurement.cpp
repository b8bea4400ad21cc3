#include "timing/measurement.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/clock.h"
#include "model/wording.h"

namespace warplens {

// For a normal distribution, the median's standard error is 0.93 of the distance between the quartiles over root n.
bool Measurement::has_converged() const {
    return high - low <= 0.01 * median * std::sqrt(static_cast<double>(runs));
}

std::string Seconds::text() const {
    return model::time_text(value, is_estimate);
}

std::string spread_of(const Measurement& time) {
    return fmt::format("±{:.0f}%", 50 * (time.high - time.low) / std::max(time.median, 1e-12));
}

Measurement summarise(std::vector<double> seconds) {
    if (seconds.empty()) return {};
    std::ranges::sort(seconds);
    const size_t last = seconds.size() - 1;
    return {.median = (seconds[last / 2] + seconds[(last + 1) / 2]) / 2,
            .low = seconds[last / 4],
            .high = seconds[last - last / 4],
            .runs = seconds.size()};
}

Measurement measure(const std::function<double()>& run, const std::stop_token& stop) {
    using namespace std::chrono_literals;
    constexpr size_t fewest_runs = 5;
    constexpr size_t enough_runs = 15;
    constexpr size_t most_runs = 301;
    const auto start = Clock::now();
    const auto spent = [&] { return Clock::now() - start; };
    for (int warm_up = 0; warm_up == 0 || (warm_up < 3 && spent() < 10ms); ++warm_up) run();
    for (std::vector<double> seconds;;) {
        if (stop.stop_requested()) throw Cancelled();
        seconds.push_back(run());
        const Measurement time = summarise(seconds);
        const bool settled = time.has_converged() && (time.runs >= enough_runs || spent() > 30ms);
        if (time.runs >= fewest_runs && (settled || time.runs == most_runs || spent() > 200ms)) return time;
    }
}

bool waited_for_cores(const Measurement& all_cores, const Measurement& one_core) {
    constexpr double sharing_out = 50e-6;
    return all_cores.median > 1.5 * one_core.median + sharing_out;
}

}  // namespace warplens
