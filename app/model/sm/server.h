#pragma once

#include <algorithm>

namespace warplens::model {

/// Anything that does one job at a time, in the order in which they come. Times are in cycles.
struct Server {
    bool has_queue = true;  ///< Without, any number of jobs go at once.
    double free_at = 0;
    double busy = 0;  ///< With each job's weight.

    /// Returns how long a job that comes at `now` waits before it starts.
    double serve(double now, double cycles, double weight) {
        busy += cycles * weight;
        if (!has_queue) return 0;
        const double start = std::max(now, free_at);
        free_at = start + cycles;
        return start - now;
    }
};

}  // namespace warplens::model
