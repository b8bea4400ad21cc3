#include "model/timing.h"

#include <algorithm>

namespace warplens {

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
    constexpr size_t fewest_runs = 5;
    constexpr size_t most_runs = 41;
    constexpr double enough_seconds = 0.05;
    run();
    std::vector<double> seconds;
    for (double spent = 0; seconds.size() < fewest_runs || (seconds.size() < most_runs && spent < enough_seconds);) {
        if (stop.stop_requested()) throw Cancelled();
        spent += seconds.emplace_back(run());
    }
    return summarise(seconds);
}

}  // namespace warplens
